package list

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"pepsi/internal/config"
	"pepsi/internal/database"
)

// AddDomain makes a canonical domain one that can have lists, unless it is already.
func AddDomain(ctx context.Context, q database.Querier, host string) error {
	_, err := q.Exec(ctx, `INSERT INTO pepsi.list_domain (host) VALUES ($1) ON CONFLICT DO NOTHING`, host)
	return err
}

// Domains returns those that can have lists, in order.
func Domains(ctx context.Context, q database.Querier) ([]string, error) {
	rows, _ := q.Query(ctx, `SELECT host FROM pepsi.list_domain ORDER BY host`)
	return pgx.CollectRows(rows, pgx.RowTo[string])
}

// CheckAccepted says why mail for a domain's lists cannot come in, if it cannot.
func CheckAccepted(site *config.Site, host string) error {
	if site.Ingress.AcceptedDomains.Match(host) {
		return nil
	}
	return fmt.Errorf("pepsi-ingress does not accept mail for %s; add it to ACCEPTED_DOMAINS under [pepsi-ingress] in %s", host, site.Path)
}
