// Pepsi-stage-list-post moderates, transforms and fans out a post to a mailing list.
package main

import (
	"pepsi/internal/stage/listpost"
	"pepsi/internal/stages"
	"pepsi/internal/worker"
)

func main() { worker.Program(listpost.Program, stages.All).Main() }
