-- +goose Up

-- A subscription or an unsubscription that waits for someone. Each wait has a token of its own.
CREATE TABLE pepsi.request (
    token        text COLLATE "C" PRIMARY KEY,
    list_key     bigint NOT NULL REFERENCES pepsi.list ON DELETE CASCADE,
    type         text NOT NULL CHECK (type IN ('subscription', 'unsubscription')),
    token_owner  text NOT NULL CHECK (token_owner IN ('subscriber', 'moderator')),
    email        text COLLATE "C" NOT NULL REFERENCES pepsi.address ON DELETE CASCADE,
    display_name text NOT NULL,
    terms        jsonb NOT NULL, -- what was asked for, and whose consent it has so far
    created_at   timestamptz NOT NULL DEFAULT pepsi.now(),
    expires_at   timestamptz NOT NULL,
    CONSTRAINT request_once UNIQUE (list_key, type, email)
);

CREATE INDEX request_by_email ON pepsi.request (email);

-- mailbox returns an address without a "+" and the detail after it, which lead to the same person.
CREATE FUNCTION pepsi.mailbox(email text) RETURNS text LANGUAGE sql IMMUTABLE RETURN regexp_replace(email, '\+[^@]*', '');
CREATE INDEX request_by_mailbox ON pepsi.request (pepsi.mailbox(email));

-- However a membership ends, no token from before may act on the next one.
-- +goose StatementBegin
CREATE FUNCTION pepsi.drop_moot_requests() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM pepsi.request r USING gone WHERE gone.role = 'member' AND r.list_key = gone.list_key AND r.email = gone.email;
    RETURN NULL;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER drop_moot_requests AFTER DELETE ON pepsi.member REFERENCING OLD TABLE AS gone
    FOR EACH STATEMENT EXECUTE FUNCTION pepsi.drop_moot_requests();

-- The latest bounces of each address. They outlast its membership, to say why that has ended.
CREATE TABLE pepsi.bounce (
    id          bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    list_key    bigint NOT NULL REFERENCES pepsi.list ON DELETE CASCADE,
    email       text COLLATE "C" NOT NULL,
    received_at timestamptz NOT NULL DEFAULT pepsi.now(),
    effect      text NOT NULL,
    status      text NOT NULL,
    diagnostic  text NOT NULL,
    unreported  boolean NOT NULL -- a refusal that is yet to be in the owners' summary
);

CREATE INDEX bounce_by_address ON pepsi.bounce (list_key, email, id);

CREATE TABLE pepsi.probe (
    token     text COLLATE "C" PRIMARY KEY,
    member_id bigint NOT NULL UNIQUE REFERENCES pepsi.member ON DELETE CASCADE,
    sent_at   timestamptz NOT NULL DEFAULT pepsi.now()
);

CREATE INDEX member_bouncing ON pepsi.member (list_key) WHERE preferences->>'delivery_status' = 'by_bounces';

-- However delivery is enabled again, the warnings so far no longer count.
-- +goose StatementBegin
CREATE FUNCTION pepsi.forget_warnings() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.warnings_sent := 0;
    NEW.last_warning_at := NULL;
    RETURN NEW;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER forget_warnings BEFORE UPDATE OF preferences ON pepsi.member FOR EACH ROW
    WHEN (OLD.preferences->>'delivery_status' = 'by_bounces' AND NEW.preferences->>'delivery_status' IS DISTINCT FROM 'by_bounces')
    EXECUTE FUNCTION pepsi.forget_warnings();

-- When a timed task was last done for a list. The row for the key 0 says that it was done for all.
CREATE TABLE pepsi.task_run (
    list_key bigint,
    task     text COLLATE "C",
    ran_at   timestamptz NOT NULL,
    PRIMARY KEY (list_key, task)
);
