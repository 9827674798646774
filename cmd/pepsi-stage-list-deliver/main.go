// Pepsi-stage-list-deliver finishes one member's copy of a post.
package main

import (
	"pepsi/internal/stage/listdeliver"
	"pepsi/internal/stages"
	"pepsi/internal/worker"
)

func main() { worker.Program(listdeliver.Program, stages.All).Main() }
