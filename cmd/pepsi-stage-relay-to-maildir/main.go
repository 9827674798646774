// Pepsi-stage-relay-to-maildir delivers mail into a Maildir for each recipient.
package main

import (
	"pepsi/internal/stage/relay"
	"pepsi/internal/stages"
	"pepsi/internal/worker"
)

func main() { worker.Program(relay.Maildir, stages.All).Main() }
