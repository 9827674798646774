// Pepsi-stage-list-owner passes mail on to a list's owners and moderators.
package main

import (
	"pepsi/internal/stage/listpost"
	"pepsi/internal/stages"
	"pepsi/internal/worker"
)

func main() { worker.Program(listpost.OwnerProgram, stages.All).Main() }
