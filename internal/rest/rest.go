// Package rest serves the lists over the REST API of GNU Mailman 3.
//
// It only translates: every rule about lists is in package list. A request is
// one transaction, so an error changes nothing, and success is reported only
// after the commit. A resource is a row in [resources] and its handlers.
package rest

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"pepsi/internal/cli"
	"pepsi/internal/database"
)

// Program is pepsi-rest.
var Program = cli.Program{
	Name:     "pepsi-rest",
	Summary:  "serve the lists over Mailman's REST API",
	Commands: []cli.Command{{Setup: cli.NoOptions(run)}},
}

const (
	maxHeader = 64 << 10
	maxBody   = 4 << 20
	// patience is how long a client may take over a request, or over each piece of a reply.
	patience = 30 * time.Second
)

func run(ctx context.Context, call *cli.Call) error {
	site, err := call.Site()
	if site == nil {
		return err
	}
	site.Section("pepsi-rest").Require("ADMIN_PASS", "the password that clients are to give")
	if err := site.Err(); err != nil {
		return err
	}
	db, err := database.Pool(site.Database, database.Tool, call.LibraryLog)
	if err != nil {
		return fmt.Errorf("open the database: %w", err)
	}
	defer db.Close()
	listener, err := net.Listen("tcp", site.REST.Listen)
	if err != nil {
		return fmt.Errorf("%w; change LISTEN under [pepsi-rest] in %s", err, site.Path)
	}
	server := &http.Server{
		Handler: Handler(site, db, call.Log), MaxHeaderBytes: maxHeader, ReadTimeout: patience,
		ErrorLog: slog.NewLogLogger(call.Log.Handler(), slog.LevelWarn),
	}
	defer server.Close()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	call.Log.Info("listening", "address", listener.Addr())

	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		call.Log.Info("stopping")
		finishing, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
		defer cancel()
		return server.Shutdown(finishing)
	}
}
