// Pepsi-stage-if chooses between two stages by the envelope, a header or the state.
package main

import (
	"pepsi/internal/stage/branch"
	"pepsi/internal/stages"
	"pepsi/internal/worker"
)

func main() { worker.Program(branch.Program, stages.All).Main() }
