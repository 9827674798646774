package bounce

import (
	"strings"

	"pepsi/internal/mail/autoreply"
	"pepsi/internal/mail/message"
)

var (
	systemSender = anyOf(`mail(er)?[-_. ]?(daemon|delivery)`, `post[-_]?master`, `administrator|sysadmin`)
	replySubject = anyOf(`^(re|aw|fwd?|wg|tr)\s*:`)
	// reportSubject is anchored, since a vacation reply repeats the post's subject after its own words.
	reportSubject = anyOf(`^\W*(` + strings.Join([]string{
		`undeliver|non[- ]?deliver|returned (e?-?mail|message)|failure (notice|delivery)|failed (mail|delivery)`,
		`(e?-?mail |message |permanent )?delivery (status|fail|has failed|report|notification|problem|error|delay)`,
		`(e?-?mail|message) (failure|system error|could not be delivered|not delivered|undeliverable)`,
		`warning: (message|could not send)|delayed mail|postmaster notify|error sending message`,
		`unzustellbar|nicht zustellbar|non remis|no se puede entregar|non recapitabile|onbestelbaar`,
		`не уда[её]тся доставить|ваше сообщение не доставлено|недоставленное|配信不能|メールエラー|送信エラー|系统退信|退信|未送达`,
	}, "|") + `)`)
	saysUndelivered = anyOf(
		`(not|n't|unable to|not able to|n't able to|failed to)\s+(yet\s+)?(be(en)?\s+)?deliver`,
		`undeliver|did not reach|delivery\s+(\w+\s+){0,5}(failed|failure|errors?|problems)|error\s+delivering`,
		`permanent\s+(fatal\s+)?(error|failure)|transcript of session|rejected by`,
		`nicht\s+zugestellt|pas\s+pu\s+être\s+(remis|distribué)|no\s+se\s+(pudo|ha\s+podido)\s+entregar|recapito non`,
		`не\s+(может\s+быть\s+)?доставлено|(送信|配信|配送)(でき|に失敗)|无法(发送|投递|送达)`,
	)
)

// isBounce looks for the marks of a mail system. Words alone are none: a
// person or a vacation reply may well say that an address does not exist.
func isBounce(envelopeFrom string, m *message.Part, r report, hasEntries bool) bool {
	subject := m.Header.Text("Subject")
	if m.MediaType() == "multipart/report" {
		switch reportType := strings.ToLower(m.Param("report-type")); {
		case hasEntries:
			return true
		case reportType != "" && !strings.HasSuffix(reportType, "delivery-status"): // abuse, or a read receipt
			return false
		}
	}
	if replySubject.MatchString(subject) || autoreply.HasVacationSubject(m.Header) {
		return false
	}
	system := systemSender.MatchString(envelopeFrom + " " + m.Header.Get("From"))
	null, titled := envelopeFrom == "", reportSubject.MatchString(subject)
	switch {
	case r.fields != "", m.Header.Has("X-Failed-Recipients"), titled && (system || null), hasEntries && (system || null):
		return true
	case hasEntries && strings.HasPrefix(r.prose, "{"):
		return true
	}
	undelivered, coded := saysUndelivered.MatchString(r.prose), replyCode.MatchString(r.prose)
	return system && (undelivered || coded) || undelivered && coded && (null || titled)
}
