package digest

import (
	"testing"
	"time"

	"pepsi/internal/list"
)

func TestAPeriodIsTheCalendarsInUTC(t *testing.T) {
	for _, c := range []struct {
		frequency  list.Frequency
		now, start string
	}{
		{list.Yearly, "2026-12-31T23:59:59Z", "2026-01-01"},
		{list.Yearly, "2026-12-31T23:00:00-02:00", "2027-01-01"},
		{list.Quarterly, "2026-03-31T12:00:00Z", "2026-01-01"},
		{list.Quarterly, "2026-04-01T00:00:00Z", "2026-04-01"},
		{list.Quarterly, "2026-12-31T12:00:00Z", "2026-10-01"},
		{list.Monthly, "2028-02-29T12:00:00Z", "2028-02-01"},
		{list.Weekly, "2027-01-03T23:00:00Z", "2026-12-28"}, // a Sunday, in week 53 of the year before
		{list.Weekly, "2027-01-04T00:00:00Z", "2027-01-04"},
		{list.Weekly, "2025-12-31T12:00:00Z", "2025-12-29"}, // in week 1 of the next year
		{list.Daily, "2026-06-02T01:00:00+02:00", "2026-06-01"},
	} {
		now, err := time.Parse(time.RFC3339, c.now)
		if got := periodStart(c.frequency, now).Format(time.RFC3339); err != nil || got != c.start+"T00:00:00Z" {
			t.Errorf("%s at %s began at %s, want %s (%v)", c.frequency, c.now, got, c.start, err)
		}
	}
}
