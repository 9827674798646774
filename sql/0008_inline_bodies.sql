-- +goose Up

-- A body that fits a page stays in it: moving one out and back costs more than storing it.
-- The queue is then measured from the index, without reading those pages.
ALTER TABLE pepsi.workqueue_body
    SET (toast_tuple_target = 8160),
    ADD size integer GENERATED ALWAYS AS (length(body)) STORED,
    DROP CONSTRAINT workqueue_body_pkey,
    ADD PRIMARY KEY (id) INCLUDE (size);
