// Pepsi-stage-bounce tells a sender what became of a message.
package main

import (
	"pepsi/internal/stage/bounce"
	"pepsi/internal/stages"
	"pepsi/internal/worker"
)

func main() { worker.Program(bounce.Program, stages.All).Main() }
