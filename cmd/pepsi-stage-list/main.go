// Pepsi-stage-list sorts mail for lists from other mail.
package main

import (
	"pepsi/internal/stage/lists"
	"pepsi/internal/stages"
	"pepsi/internal/worker"
)

func main() { worker.Program(lists.Program, stages.All).Main() }
