package rest

import (
	"net/http"

	"pepsi/internal/list"
	"pepsi/internal/list/digest"
)

func getDigest(_ *request, l *list.List) (reply, error) {
	return object(map[string]int{"next_digest_number": l.NextDigestNumber, "volume": l.Volume})
}

func makeDigest(r *request, l *list.List) (reply, error) {
	bump, send := optional(r.form, "bump", false, list.ParseBool), optional(r.form, "send", false, list.ParseBool)
	periodic := optional(r.form, "periodic", false, list.ParseBool)
	err := r.form.check()
	switch {
	case err != nil || len(r.form.values) == 0:
		return reply{}, err
	case send && periodic:
		return reply{}, badRequestf("Give send or periodic, not both")
	case bump:
		err = digest.Bump(r.ctx, r.tx, l)
	}
	if err == nil && (send || periodic && l.DigestSendPeriodic) {
		_, err = digest.Send(r.ctx, r.tx, r.site, l)
	}
	return reply{status: http.StatusAccepted}, err
}
