// Pepsi-stage-relay-to-smarthost hands mail to one SMTP server.
package main

import (
	"pepsi/internal/stage/relay"
	"pepsi/internal/stages"
	"pepsi/internal/worker"
)

func main() { worker.Program(relay.Smarthost, stages.All).Main() }
