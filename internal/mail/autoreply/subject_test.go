package autoreply

import (
	"testing"

	"pepsi/internal/mail/message"
)

func TestVacationSubjects(t *testing.T) {
	for subject, want := range map[string]bool{
		"Automatic reply: confirm 1f3a":          true,
		"AUTO: Anne is away (returning 3 May)":   true,
		"Auto reply: confirm 1f3a":               true,
		"Autoreply":                              true,
		"[Auto-Reply] confirm 1f3a":              true,
		"Out of Office":                          true,
		"Out of Office AutoReply: confirm 1f3a":  true,
		"Out of office Re: confirm 1f3a":         true,
		"Out of the office - back on Monday":     true,
		"Abwesenheitsnotiz: confirm 1f3a":        true,
		"Réponse automatique\u00a0: confirm":     true,
		"=?utf-8?q?R=C3=A9ponse_automatique?= :": true,
		"Автоматический ответ: confirm 1f3a":     true,
		"自动回复：confirm 1f3a":                      true,

		"":                                  false,
		"Re: confirm 1f3a":                  false,
		"Re: Automatic reply: confirm 1f3a": false,
		"Out of office hours support":       false,
		"Autoreply is broken":               false,
		"Auto-reply-bot: a proposal":        false,
		"Automake: a question":              false,
		"Auto":                              false,
		"Vacation: who is away in May?":     false,
	} {
		if got := HasVacationSubject(message.ParseHeader([]byte("Subject: " + subject))); got != want {
			t.Errorf("HasVacationSubject(%q) = %v", subject, got)
		}
	}
}
