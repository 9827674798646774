// Package sql holds the migrations of the database schema. They only go
// forward, and one that has been released is never edited.
package sql

import "embed"

// Migrations are the files NNNN_name.sql.
//
//go:embed *.sql
var Migrations embed.FS
