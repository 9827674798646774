-- +goose Up

-- Where a template's text is to be fetched from: for a list, a domain or, with neither, the site.
CREATE TABLE pepsi.template_uri (
    list_key bigint REFERENCES pepsi.list ON DELETE CASCADE,
    host     text COLLATE "C" REFERENCES pepsi.list_domain ON DELETE CASCADE,
    name     text COLLATE "C" NOT NULL,
    uri      text NOT NULL, -- as it was given, with any placeholders
    username text NOT NULL, -- these two are empty for none
    password text NOT NULL,
    CHECK (list_key IS NULL OR host IS NULL),
    CONSTRAINT template_uri_once UNIQUE NULLS NOT DISTINCT (list_key, host, name)
);
