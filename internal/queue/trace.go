package queue

import (
	"context"
	"strings"

	"pepsi/internal/database"
	"pepsi/internal/mail/address"
)

// verpMark is what any list's VERP address for a canonical address has in it.
func verpMark(canonical string) string {
	local, domain := address.Split(canonical)
	return "+" + address.Unquote(local) + "=" + domain + "@"
}

// Forget erases an address from the delivery record, and counts the entries
// that went: those of its own mail, of mail to it, and of the bounces of that.
func Forget(ctx context.Context, db database.Querier, addr string) (count int64, err error) {
	addr = strings.TrimSpace(recordedAddress(addr))
	if addr == "" { // the null sender is nobody's
		return 0, nil
	}
	err = db.QueryRow(ctx, `
		WITH found AS (
			SELECT t.ctid AS place, array_agg(rcpt) AS gone
			FROM pepsi.trace t, jsonb_object_keys(recipients) rcpt
			WHERE $1 IN (mail_from, rcpt) OR strpos(rcpt, $2) > 0 GROUP BY 1
		), emptied AS (
			DELETE FROM pepsi.trace t USING found WHERE t.ctid = place AND recipients - gone = '{}'
		), thinned AS (
			UPDATE pepsi.trace t SET recipients = recipients - gone FROM found WHERE t.ctid = place AND recipients - gone <> '{}'
		)
		SELECT coalesce(sum(cardinality(gone)), 0) FROM found`, addr, verpMark(addr)).Scan(&count)
	return count, err
}

// maxRecorded bounds each text in the record, in bytes.
const maxRecorded = 400

func recordedText(text string) string { return database.Text(text[:min(len(text), maxRecorded)]) }

func recordedAddress(addr string) string { return recordedText(address.Canonical(addr)) }
