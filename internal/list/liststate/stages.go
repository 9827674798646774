package liststate

import (
	"fmt"

	"pepsi/internal/config"
)

// The programs that moderate a list's mail, and the key that says where their notices go.
const (
	PostingProgram = "pepsi-stage-list-post"
	OwnerProgram   = "pepsi-stage-list-owner"
	ResponseKey    = "RESPONSE_STAGE"
)

// FirstStage returns the first that runs a program. That is where a list's mail starts if no stage has made it.
func FirstStage(site *config.Site, program string) (string, error) {
	if names := site.Running(program); names != nil {
		return names[0], nil
	}
	return "", fmt.Errorf("no stage in %s runs %s; pepsi(7) shows how to set up lists", site.Path, program)
}
