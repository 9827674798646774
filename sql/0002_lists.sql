-- +goose Up

-- Keys that are text are in canonical form, and sort by their bytes on every server.
-- A uuid is how the REST API names a row; an id is how other rows do.

CREATE TABLE pepsi.list_domain (
    host         text COLLATE "C" PRIMARY KEY,
    description  text NOT NULL DEFAULT '',
    alias_domain text COLLATE "C" NOT NULL DEFAULT '',
    created_at   timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX list_domain_by_alias ON pepsi.list_domain (alias_domain);

CREATE TABLE pepsi.list (
    key                 bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY, -- never reused, as an id can be
    id                  text COLLATE "C" NOT NULL UNIQUE GENERATED ALWAYS AS (name || '.' || host) STORED,
    name                text COLLATE "C" NOT NULL,
    host                text COLLATE "C" NOT NULL REFERENCES pepsi.list_domain ON DELETE CASCADE,
    -- By attribute name. One that is absent has its default, so a new attribute needs no migration.
    settings            jsonb NOT NULL DEFAULT '{}' CHECK (jsonb_typeof(settings) = 'object'),
    post_id             integer NOT NULL DEFAULT 1, -- the number of the next post
    next_request_id     integer NOT NULL DEFAULT 1, -- and of the next held post
    volume              integer NOT NULL DEFAULT 1,
    next_digest_number  integer NOT NULL DEFAULT 1,
    last_post_at        timestamptz,
    digest_last_sent_at timestamptz,
    created_at          timestamptz NOT NULL DEFAULT now()
) WITH (fillfactor = 70); -- each post rewrites the row, and room on its page spares the indexes

CREATE INDEX list_by_host ON pepsi.list (host);

-- A user, an address and a membership each have preferences: an object with only
-- those that are set at that level. Joined with || in that order, they are the ones in effect.

CREATE TABLE pepsi.list_user (
    id              bigserial PRIMARY KEY,
    uuid            uuid NOT NULL UNIQUE DEFAULT gen_random_uuid(),
    display_name    text NOT NULL DEFAULT '',
    password_hash   text NOT NULL DEFAULT '',
    is_server_owner boolean NOT NULL DEFAULT false,
    preferences     jsonb NOT NULL DEFAULT '{}',
    created_at      timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE pepsi.domain_owner (
    host    text COLLATE "C" REFERENCES pepsi.list_domain ON DELETE CASCADE,
    user_id bigint REFERENCES pepsi.list_user ON DELETE CASCADE,
    PRIMARY KEY (user_id, host)
);

-- An address belongs to the site, and outlives its memberships.
CREATE TABLE pepsi.address (
    email          text COLLATE "C" PRIMARY KEY,
    original_email text COLLATE "C" NOT NULL, -- as subscribed
    display_name   text NOT NULL DEFAULT '',
    user_id        bigint REFERENCES pepsi.list_user ON DELETE CASCADE,
    is_preferred   boolean NOT NULL DEFAULT false CHECK (user_id IS NOT NULL OR NOT is_preferred),
    preferences    jsonb NOT NULL DEFAULT '{}',
    verified_at    timestamptz,
    created_at     timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX address_by_user ON pepsi.address (user_id);
CREATE UNIQUE INDEX address_preferred ON pepsi.address (user_id) WHERE is_preferred;

CREATE TABLE pepsi.member (
    id                 bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    uuid               uuid NOT NULL UNIQUE DEFAULT gen_random_uuid(),
    list_key           bigint NOT NULL REFERENCES pepsi.list ON DELETE CASCADE,
    role               text COLLATE "C" NOT NULL CHECK (role IN ('member', 'owner', 'moderator', 'nonmember')),
    email              text COLLATE "C" NOT NULL REFERENCES pepsi.address ON DELETE CASCADE,
    -- Then email is rewritten when its user prefers another address, so that no roster has to ask.
    as_user            boolean NOT NULL DEFAULT false,
    -- NULL leaves it to the list.
    moderation_action  text CHECK (moderation_action IN ('accept', 'hold', 'reject', 'discard', 'defer')),
    preferences        jsonb NOT NULL DEFAULT '{}',
    unsubscribe_serial integer NOT NULL DEFAULT 1,
    bounce_score       integer NOT NULL DEFAULT 0,
    warnings_sent      integer NOT NULL DEFAULT 0,
    last_bounce_at     timestamptz,
    last_warning_at    timestamptz,
    created_at         timestamptz NOT NULL DEFAULT now(),

    -- A roster is a range of this index, already in order.
    CONSTRAINT member_roster UNIQUE (list_key, role, email)
);

CREATE INDEX member_by_email ON pepsi.member (email, list_key);

-- A ban or a header match with no list is the whole site's. Its scope is then 0, which an index can look up.

CREATE TABLE pepsi.ban (
    list_key bigint REFERENCES pepsi.list ON DELETE CASCADE,
    scope    bigint GENERATED ALWAYS AS (coalesce(list_key, 0)) STORED,
    email    text COLLATE "C", -- or an expression, which begins with ^
    PRIMARY KEY (scope, email)
);

CREATE TABLE pepsi.header_match (
    list_key bigint REFERENCES pepsi.list ON DELETE CASCADE,
    scope    bigint GENERATED ALWAYS AS (coalesce(list_key, 0)) STORED,
    position integer, -- from 0, with no gaps
    header   text NOT NULL,
    pattern  text NOT NULL,
    chain    text NOT NULL, -- empty for the site's
    tag      text NOT NULL,
    PRIMARY KEY (scope, position)
);
