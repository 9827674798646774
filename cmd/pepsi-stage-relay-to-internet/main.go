// Pepsi-stage-relay-to-internet delivers mail to the mail exchangers of its recipients.
package main

import (
	"pepsi/internal/stage/relay"
	"pepsi/internal/stages"
	"pepsi/internal/worker"
)

func main() { worker.Program(relay.Internet, stages.All).Main() }
