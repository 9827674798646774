-- +goose Up

-- The lists' clock. A test replaces it to make days pass.
CREATE FUNCTION pepsi.now() RETURNS timestamptz LANGUAGE sql STABLE RETURN now();

-- A post that waits for a moderator, with all that its row needs to enter the queue again.
CREATE TABLE pepsi.held_post (
    list_key   bigint REFERENCES pepsi.list ON DELETE CASCADE,
    id         integer, -- counted for each list
    token      text COLLATE "C" NOT NULL UNIQUE, -- with which a moderator decides by mail
    sender     text NOT NULL,
    subject    text NOT NULL,
    message_id text NOT NULL,
    reasons    text[] NOT NULL,
    held_at    timestamptz NOT NULL DEFAULT pepsi.now(),

    stage      text NOT NULL,
    mail_from  text NOT NULL,
    rcpt_to    text[] NOT NULL,
    state      jsonb NOT NULL,
    message    bytea NOT NULL,
    PRIMARY KEY (list_key, id)
);

-- An accepted post, stored once for both the archive and the next digest.
CREATE TABLE pepsi.kept_post (
    id              bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    list_key        bigint NOT NULL REFERENCES pepsi.list ON DELETE CASCADE,
    archived        boolean NOT NULL,
    awaits_digest   boolean NOT NULL,
    message_id_hash text COLLATE "C" NOT NULL,
    accepted_at     timestamptz NOT NULL DEFAULT pepsi.now(),
    -- The ids of the members who took digests when it came, in each form. They get its digest even if they have changed since.
    mime_readers    bigint[],
    plain_readers   bigint[],
    message         bytea NOT NULL,
    CHECK (archived OR awaits_digest)
);

CREATE INDEX kept_post_by_hash ON pepsi.kept_post (list_key, message_id_hash);
CREATE INDEX kept_post_for_digest ON pepsi.kept_post (list_key, id) WHERE awaits_digest;

-- How often an address has had something, such as a post or an answer, since its window opened.
CREATE TABLE pepsi.allowance (
    list_key  bigint, -- no foreign key: the rows expire by themselves
    kind      text COLLATE "C",
    address   text COLLATE "C",
    opened_at timestamptz NOT NULL,
    closes_at timestamptz NOT NULL, -- at the latest, as the window was when it was last drawn on
    used      integer NOT NULL,
    PRIMARY KEY (list_key, kind, address)
) WITH (fillfactor = 70);

CREATE VIEW pepsi.list_post_rate AS
    SELECT list_key, address AS sender, opened_at, used AS posts FROM pepsi.allowance WHERE kind = 'post';

-- What a message was told when it drew on an allowance, so that a retry is told the same.
CREATE TABLE pepsi.allowance_claim (
    token      uuid, -- of the row in pepsi.workqueue
    kind       text COLLATE "C",
    address    text COLLATE "C",
    excess     integer NOT NULL, -- how far past the limit it was; 0 or less if it was granted
    claimed_at timestamptz NOT NULL DEFAULT pepsi.now(),
    PRIMARY KEY (token, kind, address)
);

-- Text that takes the place of a built-in template: for a list, a domain or, with neither, the site.
CREATE TABLE pepsi.template (
    list_key bigint REFERENCES pepsi.list ON DELETE CASCADE,
    host     text COLLATE "C" REFERENCES pepsi.list_domain ON DELETE CASCADE,
    name     text COLLATE "C" NOT NULL,
    language text COLLATE "C" NOT NULL, -- empty for any
    body     text NOT NULL,
    CHECK (list_key IS NULL OR host IS NULL),
    CONSTRAINT template_once UNIQUE NULLS NOT DISTINCT (list_key, host, name, language)
);

-- +goose StatementBegin
DO $$
BEGIN
    ALTER TABLE pepsi.held_post ALTER message SET COMPRESSION lz4;
    ALTER TABLE pepsi.kept_post ALTER message SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
    NULL; -- this server was built without lz4, and will be slower
END
$$;
-- +goose StatementEnd
