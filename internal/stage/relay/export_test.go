package relay

import (
	"time"

	"pepsi/internal/stage"
)

// InternetWithPatience is [Internet] with another limit on the wait for a turn.
func InternetWithPatience(patience time.Duration) *stage.Program {
	program := *Internet
	program.New = func(s *stage.Section) stage.Stage {
		n := newInternet(s).(internet)
		n.turns.patience = patience
		return n
	}
	return &program
}
