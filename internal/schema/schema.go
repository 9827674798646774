// Package schema creates and migrates the database schema.
package schema

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"

	"pepsi/internal/database"
	"pepsi/sql"
)

// Migrate brings the database up to date, and returns the migrations that it
// applied. Each is a transaction, and hosts that run it at once take turns.
func Migrate(ctx context.Context, connection string) (applied []string, err error) {
	settings, err := pgxpool.ParseConfig(connection) // or the server would be sent pool_max_conns
	if err != nil {
		return nil, err
	}
	db := stdlib.OpenDB(*settings.ConnConfig)
	defer func() { err = errors.Join(err, db.Close()) }()

	// The table of versions lives in the schema, so no migration can create that.
	if _, err := db.ExecContext(ctx, `SELECT pg_advisory_xact_lock(hashtext('pepsi')); CREATE SCHEMA IF NOT EXISTS pepsi`); err != nil {
		return nil, fmt.Errorf("open the database: %w", err)
	}
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 300))
	if err != nil {
		return nil, err
	}
	migrator, err := goose.NewProvider(goose.DialectPostgres, db, sql.Migrations,
		goose.WithTableName(database.VersionTable), goose.WithSessionLocker(locker))
	if err != nil {
		return nil, err
	}
	results, err := migrator.Up(ctx)
	if err != nil {
		return nil, fmt.Errorf("migrate: %w", err)
	}
	for _, result := range results {
		applied = append(applied, result.Source.Path)
	}
	version, err := migrator.GetDBVersion(ctx)
	if err != nil {
		return applied, err
	}
	if err := database.CheckVersion(int(version)); err != nil {
		return applied, fmt.Errorf("migrate the database: %w", err)
	}
	return applied, nil
}
