// Pepsi-stage-list-hyperkitty hands a list's posts to HyperKitty.
package main

import (
	"pepsi/internal/stage/hyperkitty"
	"pepsi/internal/stages"
	"pepsi/internal/worker"
)

func main() { worker.Program(hyperkitty.Program, stages.All).Main() }
