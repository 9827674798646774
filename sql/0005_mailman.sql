-- +goose Up

-- Where a template's text is to be fetched from: for a list, a domain or, with neither, the site.
CREATE TABLE pepsi.template_uri (
    id       bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    list_key bigint REFERENCES pepsi.list ON DELETE CASCADE,
    host     text COLLATE "C" REFERENCES pepsi.list_domain ON DELETE CASCADE,
    name     text COLLATE "C" NOT NULL,
    uri      text NOT NULL, -- as it was given, with any placeholders
    username text NOT NULL, -- these two are empty for none
    password text NOT NULL,
    fetched  jsonb NOT NULL DEFAULT '{}', -- the cache, by URL
    CHECK (list_key IS NULL OR host IS NULL),
    CONSTRAINT template_uri_once UNIQUE NULLS NOT DISTINCT (list_key, host, name)
);

-- Every address of every list, less any "+" and what follows it, for an MTA in front to look up.
CREATE VIEW pepsi.list_address AS
    SELECT l.name || suffix || '@' || d.domain AS address, d.domain, l.id AS list_id
    FROM (
        SELECT host, host AS domain FROM pepsi.list_domain
        UNION ALL SELECT host, alias_domain FROM pepsi.list_domain WHERE alias_domain <> ''
    ) d
    JOIN pepsi.list l USING (host),
    unnest('{"",-bounces,-confirm,-join,-leave,-owner,-request,-subscribe,-unsubscribe}'::text[]) suffix;
