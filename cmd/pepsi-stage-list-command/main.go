// Pepsi-stage-list-command carries out the commands that are mailed to a list.
package main

import (
	"pepsi/internal/stage/listcommand"
	"pepsi/internal/stages"
	"pepsi/internal/worker"
)

func main() { worker.Program(listcommand.Program, stages.All).Main() }
