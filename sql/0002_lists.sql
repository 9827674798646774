-- +goose Up

-- Keys that are text are in canonical form, and sort by their bytes on every server.

CREATE TABLE pepsi.list_domain (
    host       text COLLATE "C" PRIMARY KEY,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE pepsi.list (
    key          bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY, -- never reused, as an id can be
    id           text COLLATE "C" NOT NULL UNIQUE GENERATED ALWAYS AS (name || '.' || host) STORED,
    name         text COLLATE "C" NOT NULL,
    host         text COLLATE "C" NOT NULL REFERENCES pepsi.list_domain ON DELETE CASCADE,
    -- By attribute name. One that is absent has its default, so a new attribute needs no migration.
    settings     jsonb NOT NULL DEFAULT '{}' CHECK (jsonb_typeof(settings) = 'object'),
    post_id      integer NOT NULL DEFAULT 1, -- the number of the next post
    last_post_at timestamptz,
    created_at   timestamptz NOT NULL DEFAULT now()
) WITH (fillfactor = 70); -- each post rewrites the row, and room on its page spares the indexes

CREATE INDEX list_by_host ON pepsi.list (host);

-- An address belongs to the site, and outlives its memberships.
CREATE TABLE pepsi.address (
    email          text COLLATE "C" PRIMARY KEY,
    original_email text NOT NULL, -- as subscribed, which is where mail goes
    display_name   text NOT NULL DEFAULT '',
    created_at     timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE pepsi.member (
    id                   bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    list_key             bigint NOT NULL REFERENCES pepsi.list ON DELETE CASCADE,
    role                 text COLLATE "C" NOT NULL CHECK (role IN ('member', 'owner', 'moderator', 'nonmember')),
    email                text COLLATE "C" NOT NULL REFERENCES pepsi.address ON DELETE CASCADE,
    unsubscribe_serial   integer NOT NULL DEFAULT 1,
    created_at           timestamptz NOT NULL DEFAULT now(),

    -- NULL leaves each of these to the list or the system.
    moderation_action    text CHECK (moderation_action IN ('accept', 'hold', 'reject', 'discard', 'defer')),
    delivery_mode        text CHECK (delivery_mode IN ('regular', 'plaintext_digests', 'mime_digests', 'summary_digests')),
    delivery_status      text CHECK (delivery_status IN ('enabled', 'by_user', 'by_bounces', 'by_moderator', 'unknown')),
    preferred_language   text,
    receive_own_postings boolean,

    -- A roster is a range of this index, already in order.
    CONSTRAINT member_roster UNIQUE (list_key, role, email)
);

CREATE INDEX member_by_email ON pepsi.member (email, list_key);

CREATE TABLE pepsi.held_post (
    id            bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    list_key      bigint NOT NULL REFERENCES pepsi.list ON DELETE CASCADE,
    token         uuid NOT NULL UNIQUE DEFAULT gen_random_uuid(),
    envelope_from text NOT NULL,
    sender        text NOT NULL,
    subject       text NOT NULL,
    reasons       text[] NOT NULL,
    held_at       timestamptz NOT NULL DEFAULT now(),
    message       bytea NOT NULL
);

CREATE INDEX held_post_by_list ON pepsi.held_post (list_key, id);
