package template

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"pepsi/internal/database"
	"pepsi/internal/list"
)

// A Place is a list, a domain or, if it is zero, the site.
type Place struct {
	List *list.List
	Host string // in canonical form
}

// keys returns the place's own columns in pepsi.template.
func (p Place) keys() (listKey *int64, host *string) {
	switch {
	case p.List != nil:
		return &p.List.Key, nil
	case p.Host != "":
		return nil, &p.Host
	}
	return nil, nil
}

// Load reads the texts that hold at a place: its own, and those of the levels above it.
func Load(ctx context.Context, q database.Querier, p Place) (s Set, err error) {
	listKey, host := p.keys()
	if p.List != nil {
		s.Language, host = p.List.PreferredLanguage, &p.List.Host
	}
	rows, _ := q.Query(ctx, `
		SELECT name, level, language, body FROM (
			SELECT 1 AS rank, 'list' AS level, * FROM pepsi.template WHERE list_key = $1
			UNION ALL SELECT 2, 'domain', * FROM pepsi.template WHERE list_key IS NULL AND host = $2
			UNION ALL SELECT 3, 'site', * FROM pepsi.template WHERE list_key IS NULL AND host IS NULL
		) texts ORDER BY rank, language = '', name, language`, listKey, host)
	s.Overrides, err = pgx.CollectRows(rows, pgx.RowToStructByPos[Text])
	return s, err
}

// Store sets a template's text at a place, for one language or, if that is empty, for any.
func Store(ctx context.Context, q database.Querier, p Place, name Name, language, body string) error {
	body, err := list.ParseText(body)
	if err != nil {
		return fmt.Errorf("the text will not do: %w", err)
	}
	listKey, host := p.keys()
	_, err = q.Exec(ctx, `
		INSERT INTO pepsi.template (list_key, host, name, language, body) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT ON CONSTRAINT template_once DO UPDATE SET body = excluded.body`, listKey, host, name, language, body)
	return err
}

// Remove undoes [Store], and reports whether there was such a text.
func Remove(ctx context.Context, q database.Querier, p Place, name Name, language string) (bool, error) {
	listKey, host := p.keys()
	tag, err := q.Exec(ctx, `
		DELETE FROM pepsi.template WHERE (list_key, host) IS NOT DISTINCT FROM ($1, $2) AND name = $3 AND language = $4`,
		listKey, host, name, language)
	return tag.RowsAffected() > 0, err
}
