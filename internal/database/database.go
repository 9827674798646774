// Package database opens PostgreSQL, and tells its kinds of errors apart.
package database

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/tracelog"
)

// Querier is a pool, a connection or a transaction.
type Querier interface {
	Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error)
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
	SendBatch(ctx context.Context, batch *pgx.Batch) pgx.BatchResults
}

// A Use is a way of using the database, as the settings of its sessions.
type Use string

const (
	// Tool is for a command that runs once, and may read whole tables.
	Tool Use = `SET jit = off;`
	// Reader can change nothing.
	Reader = Tool + `SET default_transaction_read_only = on;`
	// Daemon keeps to indexes. The queue swings between empty and huge faster
	// than its statistics, and a plan made while it was empty would scan it all.
	Daemon = Tool + `SET enable_seqscan = off; SET enable_bitmapscan = off; SET plan_cache_mode = force_generic_plan;`
	// Dispatcher does not wait for the disk. A claim that a crash undoes leaves the row due, as it was.
	Dispatcher = Daemon + `SET synchronous_commit = off;`
)

// Pool returns a pool that connects when it is first used. It gives out
// connections only while the schema is the one this program was built for.
func Pool(connection string, use Use, log *slog.Logger) (*pgxpool.Pool, error) {
	settings, err := pgxpool.ParseConfig(connection)
	if err != nil {
		return nil, err
	}
	if !strings.Contains(connection, "pool_max_conns") {
		settings.MaxConns = 3 // for each of many processes: a load, a commit and a stage's own read
	}
	if settings.ConnConfig.ConnectTimeout == 0 {
		settings.ConnConfig.ConnectTimeout = 10 * time.Second
	}
	if log.Enabled(context.Background(), slog.LevelInfo) {
		settings.ConnConfig.Tracer = statementLog(log)
	}
	settings.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		if err := checkSchema(ctx, conn); err != nil {
			return err
		}
		_, err := conn.Exec(ctx, string(use))
		return err
	}
	settings.PrepareConn = recheckSchema()
	return pgxpool.NewWithConfig(context.Background(), settings)
}

// Open is [Pool], but fails if the database cannot be used now.
func Open(ctx context.Context, connection string, use Use, log *slog.Logger) (*pgxpool.Pool, error) {
	pool, err := Pool(connection, use, log)
	if err != nil {
		return nil, err
	}
	conn, err := pool.Acquire(ctx)
	if err != nil {
		pool.Close()
		return nil, fmt.Errorf("open the database: %w", err)
	}
	conn.Release()
	return pool, nil
}

// statementLog leaves out the arguments, which are people's mail.
func statementLog(log *slog.Logger) *tracelog.TraceLog {
	record := func(ctx context.Context, _ tracelog.LogLevel, event string, data map[string]any) {
		if statement, ok := data["sql"].(string); ok {
			log.InfoContext(ctx, event, "source", "pgx", "sql", strings.Join(strings.Fields(statement), " "))
		}
	}
	return &tracelog.TraceLog{Logger: tracelog.LoggerFunc(record), LogLevel: tracelog.LogLevelInfo}
}

// Code returns the SQLSTATE of an error from the server, or "".
func Code(err error) string {
	if serverErr, ok := errors.AsType[*pgconn.PgError](err); ok {
		return serverErr.Code
	}
	return ""
}

// IsOutage reports whether the server is out of reach, out of resources or
// on another schema, rather than refusing a statement.
func IsOutage(err error) bool {
	if errors.As(err, new(*pgconn.ConnectError)) || errors.As(err, new(wrongSchema)) {
		return true
	}
	if code := Code(err); code != "" {
		return strings.HasPrefix(code, "08") || strings.HasPrefix(code, "53") || strings.HasPrefix(code, "57P")
	}
	return errors.As(err, new(net.Error)) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || pgconn.SafeToRetry(err)
}

// IsBadData reports whether the server refused a value, as it would again.
func IsBadData(err error) bool {
	code := Code(err)
	return strings.HasPrefix(code, "22") || strings.HasPrefix(code, "54")
}

// Text replaces what a text column refuses.
func Text(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\uFFFD"), "\uFFFD")
}
