package listdeliver

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	"pepsi/internal/list"
	"pepsi/internal/list/decorate"
	"pepsi/internal/list/template"
	"pepsi/internal/mail/address"
	"pepsi/internal/mail/message"
	"pepsi/internal/stage"
)

// A post is what its copies have in common, and so work out only once.
type post struct {
	list        *list.List
	layout      *decorate.Layout
	templates   template.Set
	values      template.Values
	names       *names
	decorations sync.Map // of *decoration, by language
}

func examine(ctx context.Context, job *stage.Job, listID, siteOwner string) (*post, error) {
	l, err := list.Get(ctx, job.DB, listID)
	if err != nil {
		return nil, err
	}
	templates, err := template.Load(ctx, job.DB, template.Place{List: l})
	if err != nil {
		return nil, fmt.Errorf("read the templates: %w", err)
	}
	body, err := job.Body(ctx)
	if err != nil {
		return nil, err
	}
	return &post{
		list: l, layout: decorate.NewLayout(job.Content.Header, body),
		templates: templates, values: template.Common(l, siteOwner), names: newNames(ctx, job.DB, l),
	}, nil
}

// A decoration is a post's header and footer in one language.
type decoration struct {
	top, bottom template.Form
	values      template.Values
	language    string // its name
	usesName    bool
	usesMember  bool
}

var (
	nameValues    = []string{"user_name", "user_name_or_address", "user_name_or_email", "member"}
	addressValues = []string{"user_email", "user_address", "user_delivered_to", "user_language"}
)

func (p *post) decoration(language string) *decoration {
	if known, ok := p.decorations.Load(language); ok {
		return known.(*decoration)
	}
	form := func(name template.Name) template.Form {
		if text := p.templates.Find(name, language).Body; strings.TrimSpace(text) != "" {
			return template.Parse(text)
		}
		return nil
	}
	d := &decoration{top: form(template.Header), bottom: form(template.Footer), values: p.values}
	d.usesName = d.top.Uses(nameValues...) || d.bottom.Uses(nameValues...)
	if d.usesMember = d.usesName || d.top.Uses(addressValues...) || d.bottom.Uses(addressValues...); d.usesMember {
		d.language = list.LanguageName(language)
	}
	p.decorations.Store(language, d)
	return d
}

func (d *decoration) fill(member message.Mailbox) (top, bottom string) {
	var own template.Values
	if d.usesMember {
		email := address.Canonical(member.Address)
		nameOrAddress, both := cmp.Or(member.Name, email), email
		if member.Name != "" {
			both = member.Name + " <" + email + ">"
		}
		own = template.Values{
			"user_email": email, "user_address": email, "user_delivered_to": member.Address, "user_language": d.language,
			"user_name": member.Name, "user_name_or_address": nameOrAddress, "user_name_or_email": nameOrAddress, "member": both,
		}
	}
	return d.top.Fill(own, d.values), d.bottom.Fill(own, d.values)
}
