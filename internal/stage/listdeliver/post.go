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
	"pepsi/internal/mail/message"
	"pepsi/internal/stage"
)

// A post is what its copies have in common, and so work out only once.
type post struct {
	list        *list.List
	layout      *decorate.Layout
	templates   template.Set
	values      template.Values
	members     *members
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
		templates: templates, values: template.Common(l, siteOwner), members: newMembers(ctx, job.DB, l),
	}, nil
}

// A decoration is a post's header and footer in one language.
type decoration struct {
	top, bottom template.Form
	values      template.Values
	language    string // its name
	isPersonal  bool
}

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
	if d.isPersonal = d.top.Uses(template.MemberValues...) || d.bottom.Uses(template.MemberValues...); d.isPersonal {
		d.language = list.LanguageName(language)
	}
	p.decorations.Store(language, d)
	return d
}

func (d *decoration) fill(m list.Member) (top, bottom string) {
	var own template.Values
	if d.isPersonal {
		nameOrAddress := cmp.Or(m.Name, m.Address)
		own = template.Values{
			"user_email": m.Address, "user_address": m.Address, "user_delivered_to": m.DeliverTo, "user_language": d.language,
			"user_name": m.Name, "user_name_or_address": nameOrAddress, "user_name_or_email": nameOrAddress,
			"member": message.Mailbox{Name: m.Name, Address: m.Address}.Text(),
		}
	}
	return d.top.Fill(own, d.values), d.bottom.Fill(own, d.values)
}
