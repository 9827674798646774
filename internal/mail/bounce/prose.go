package bounce

import (
	"regexp"
	"slices"
	"strings"

	"pepsi/internal/mail/address"
	"pepsi/internal/mail/message"
)

const addressPattern = `[\pL\pN_][\pL\pN_.+=%&'/#$~-]*@[\pL\pN-]+(?:\.[\pL\pN-]+)+`

var (
	anyAddress = regexp.MustCompile(addressPattern)
	// listedAddress starts its line, or follows a word that makes it a recipient.
	listedAddress = regexp.MustCompile(`(?im)(?:^[^\pL\pN\n]*|^[45]\d\d [\d. ]*|` +
		`(?:deliver\w*(?: \w+){0,2} (?:to|for)|rcpt to|recipients?(?: address)?|user|account|failed|unknown)[: ]+)` +
		`[<\["]?(` + addressPattern + `)`)
	// replyCode is an SMTP reply's, or an enhanced status code in the company that makes it one.
	replyCode = regexp.MustCompile(`(?m)(?:^\s*|[:;<>(\["']\s*)(?:4[25]\d|5[0-7]\d)(?:[ :-]|$)|[#(][45]\.\d\.\d`)

	stillTrying = anyOf(
		`warning\s+(message\s+)?only|only\s+a\s+(warning|temporary)|has\s+not\s+yet\s+been\s+delivered`,
		`(message|delivery|mail)\s+(\w+\s+){0,4}(is|been|was)\s+delayed|not\s+(need|have)\s+to\s+re-?send`,
		`will\s+(be\s+retried|retry|(keep|continue)\s+(on\s+)?(trying|to\s+(try|attempt)))|attempts\s+will\s+continue`,
	)
	succeeded = anyOf(`(was|been)\s+(successfully\s+(delivered|relayed)|delivered\s+successfully)`)
)

// proseEntries returns an entry for each recipient that a report names, or one with no recipient.
func proseEntries(h *message.Header, prose string) (entries []entry) {
	action := "failed"
	switch {
	case stillTrying.MatchString(prose):
		action = "delayed"
	case succeeded.MatchString(prose) && !saysUndelivered.MatchString(prose):
		action = "delivered"
	}
	seen := map[string]bool{}
	add := func(addr string) {
		if key := address.Canonical(addr); !seen[key] && len(entries) < maxRecipients && address.Check(addr) == nil {
			seen[key] = true
			entries = append(entries, entry{recipient: addr, action: action})
		}
	}
	for _, failed := range h.Mailboxes("X-Failed-Recipients") {
		add(failed.Address)
	}
	if len(entries) > 0 {
		return entries
	}
	for _, party := range h.Mailboxes("From", "To") {
		seen[address.Canonical(party.Address)] = true
	}
	for _, match := range listedAddress.FindAllStringSubmatch(prose, -1) {
		add(match[1])
	}
	if len(entries) == 0 {
		return []entry{{action: action}}
	}
	return entries
}

// passagesAbout shares the prose out among the entries. A recipient's passage runs
// from each line that names it to the next line that names another.
func passagesAbout(entries []entry, prose string) []string {
	prose = sendmailGloss.ReplaceAllString(prose, "$1")
	if len(entries) == 1 {
		return []string{clip(prose, maxEvidence)}
	}
	texts := map[string]*strings.Builder{}
	for _, e := range entries {
		texts[strings.ToLower(e.recipient)] = new(strings.Builder)
	}
	current := new(strings.Builder)
	for line := range strings.Lines(prose) {
		for _, addr := range anyAddress.FindAllString(line, -1) {
			if text := texts[strings.ToLower(addr)]; text != nil {
				current = text
				break
			}
		}
		current.WriteString(line)
	}
	passages := make([]string, len(entries))
	for i, e := range entries {
		passages[i] = clip(texts[strings.ToLower(e.recipient)].String(), maxEvidence)
	}
	return passages
}

// sendmailGloss is the "User unknown" that sendmail writes below any 550 to RCPT, whatever its cause.
var sendmailGloss = regexp.MustCompile(`(?m)^(<<< 5.*\n)550 .*\.\.\. User unknown$`)

// tellingLines picks from a passage the paragraph that gives the reason.
func tellingLines(passage string) string {
	paragraphs := strings.Split(strings.TrimSpace(passage), "\n\n")
	if i := slices.IndexFunc(paragraphs, replyCode.MatchString); i >= 0 {
		p := paragraphs[i]
		return p[strings.LastIndexByte(p[:replyCode.FindStringIndex(p)[0]], '\n')+1:]
	}
	if i := slices.IndexFunc(paragraphs, func(p string) bool { return cause("", p) != "" }); i >= 0 {
		return paragraphs[i]
	}
	return strings.Join(paragraphs[max(0, slices.IndexFunc(paragraphs, anyAddress.MatchString)):], " ")
}
