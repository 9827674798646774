-- +goose Up

-- The delivery record: what became of mail that has left the queue. The
-- recipients for whom one commit had the same result share a row.
CREATE TABLE pepsi.trace (
    at         timestamptz NOT NULL DEFAULT clock_timestamp(),
    message_id text COLLATE "C" NOT NULL, -- without its angle brackets
    mail_from  text COLLATE "C" NOT NULL, -- canonical; on a member's copy, the list's bounce address
    stage      text NOT NULL,
    result     text NOT NULL,
    host       text NOT NULL,             -- that answered, if one did
    recipients jsonb NOT NULL             -- each canonical address, with that host's reply or our reason
);

-- The only index: every message would pay for another, so the rare look-up scans instead.
CREATE INDEX trace_age ON pepsi.trace (at);

-- A count is the sum of its slots. A connection keeps to one, so that commits seldom wait for each other.
CREATE TABLE pepsi.counter (
    name  text COLLATE "C",
    stage text COLLATE "C",
    label text COLLATE "C",
    slot  integer,
    value bigint NOT NULL,
    PRIMARY KEY (name, stage, label, slot)
) WITH (fillfactor = 20);

ALTER TABLE pepsi.trace ALTER recipients SET STORAGE MAIN;

-- +goose StatementBegin
DO $$
BEGIN
    ALTER TABLE pepsi.trace ALTER recipients SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
    NULL; -- this server was built without lz4, and will be slower
END
$$;
-- +goose StatementEnd
