// Pepsi-stage-list-bounce counts the bounces of a mailing list's members.
package main

import (
	"pepsi/internal/stage/listbounce"
	"pepsi/internal/stages"
	"pepsi/internal/worker"
)

func main() { worker.Program(listbounce.Program, stages.All).Main() }
