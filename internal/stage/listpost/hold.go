package listpost

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"pepsi/internal/list"
	"pepsi/internal/list/held"
	"pepsi/internal/list/notice"
	"pepsi/internal/list/template"
	"pepsi/internal/mail/message"
)

// hold adds the two notices of a held post, or discards one for which there is no room.
func (d *decision) hold(ctx context.Context) error {
	p, l := d.post, d.list
	if d.maxHeld > 0 {
		count, err := held.Count(ctx, d.db, l)
		if err != nil {
			return fmt.Errorf("count the held posts: %w", err)
		}
		// The new post goes, or a flood could flush out those that wait.
		if count >= d.maxHeld {
			d.verdict.Overrule(list.Discard, fmt.Sprintf("The list already holds as many posts as the site allows, which is %d", d.maxHeld))
			p.Warnings = append(p.Warnings, "post discarded: the list holds MAX_HELD_MESSAGES already")
			return nil
		}
	}

	d.heldToken = list.NewToken()
	sender := cmp.Or(d.verdict.Sender, "an unknown sender")
	values := template.Values{
		"subject": notice.Subject(p.Header), "sender_email": sender, "sender": sender,
		"reasons": template.Lines(d.verdict.Reasons()), "request_id": strconv.Itoa(l.NextRequestID),
	}
	if l.AdminImmedNotify {
		n := notice.Notice{
			From: l.Address(list.Owner), To: l.Address(list.Owner), Subject: "Held post to " + l.PostingAddress() + " from " + sender,
			Template: template.HeldForModerator, Values: values,
		}
		if l.AdminNotifyHeldWithAttachment {
			n.Enclosed = []*message.Part{p.Part}
		}
		p.Notices = append(p.Notices, n)
	}
	if !l.RespondToPostRequests {
		return nil
	}
	answers, err := d.mail.Answer(ctx, notice.Notice{
		Language: p.Language(), Subject: "Your post to " + l.PostingAddress() + " waits for a moderator",
		Template: template.HeldForAuthor, Values: values,
	}, d.answersPerDay)
	p.Notices = append(p.Notices, answers...)
	return err
}
