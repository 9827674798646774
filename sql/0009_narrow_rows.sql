-- +goose Up

-- Apart from the change to the bodies: holding both tables could deadlock with a commit.

-- Each claim writes a row anew, so the headers of a large row are compressed, and
-- a post's copies inherit them that way. MAIN keeps what fits a page in the row.
ALTER TABLE pepsi.workqueue
    SET (toast_tuple_target = 1024),
    ALTER stage SET STORAGE MAIN, ALTER mail_from SET STORAGE MAIN, ALTER rcpt_to SET STORAGE MAIN,
    ALTER state SET STORAGE MAIN, ALTER headers SET STORAGE MAIN, ALTER last_error SET STORAGE MAIN,
    ALTER body_prefix SET STORAGE MAIN, ALTER body_suffix SET STORAGE MAIN;

-- A post's copies share its body, so one index finds both a body's rows and the copies under way.
DROP INDEX pepsi.workqueue_copies, pepsi.workqueue_body_users;
CREATE INDEX workqueue_body_users ON pepsi.workqueue (body_id, (status IN ('pending', 'running')));
