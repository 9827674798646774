// Pepsi-stage-dkim-sign signs our own mail with DKIM.
package main

import (
	"pepsi/internal/stage/sign"
	"pepsi/internal/stages"
	"pepsi/internal/worker"
)

func main() { worker.Program(sign.DKIM, stages.All).Main() }
