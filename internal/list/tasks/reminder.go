package tasks

import (
	"context"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"pepsi/internal/list"
	"pepsi/internal/list/held"
	"pepsi/internal/list/subscribe"
	"pepsi/internal/list/template"
)

// oldest is as much of each kind as a reminder lists.
var oldest = list.Page{Limit: 100}

// remind tells the owners and moderators what waits for them.
func remind(ctx context.Context, t turn) error {
	var sections []string
	total := 0
	section := func(title string, count int, items []string) {
		if more := count - len(items); more > 0 {
			items = append(items, fmt.Sprintf("and %d more", more))
		}
		if total += count; count > 0 {
			sections = append(sections, title+"\n\n    "+template.Lines(items))
		}
	}

	for _, kind := range []struct {
		subscribe.Type
		title string
	}{{subscribe.Subscription, "Requests to join:"}, {subscribe.Unsubscription, "Requests to leave:"}} {
		var items []string
		requests := subscribe.Requests(t.List, kind.Type, subscribe.Moderator)
		count, err := requests.Count(ctx, t.Tx)
		if err == nil {
			err = requests.Each(ctx, t.Tx, oldest, func(r subscribe.Request) error { items = append(items, r.Email); return nil })
		}
		if err != nil {
			return err
		}
		section(kind.title, count, items)
	}

	count, err := held.Count(ctx, t.Tx, t.List)
	if err != nil {
		return err
	}
	posts, err := held.Summaries(ctx, t.Tx, t.List, oldest)
	if err != nil {
		return err
	}
	items := make([]string, len(posts))
	for i, p := range posts {
		items[i] = fmt.Sprintf("%d. From %s: %.200s\n        %s", p.ID, p.Sender, p.Subject, strings.Join(p.Reasons, "; "))
	}
	section("Held posts:", count, items)

	if total == 0 {
		return nil
	}
	subject := english.Plural(total, "decision", "") + " to make at " + t.List.PostingAddress()
	values := template.Values{"count": fmt.Sprint(total), "data": strings.Join(sections, "\n\n")}
	return t.Send(ctx, t.Tx, t.ForAdministrators(template.Reminder, subject, values))
}
