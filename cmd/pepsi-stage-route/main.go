// Pepsi-stage-route sends each recipient to a next stage chosen by its domain.
package main

import (
	"pepsi/internal/stage/route"
	"pepsi/internal/stages"
	"pepsi/internal/worker"
)

func main() { worker.Program(route.Program, stages.All).Main() }
