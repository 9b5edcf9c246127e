package bench

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/bench/series"
)

func TestALongReportKeepsItsNumbers(t *testing.T) {
	long := strings.Repeat("1,", maxReportBytes) + "1"
	for report, want := range map[string]string{
		`{"n":1,"log":[1]}`: `{"n":1,"log":[1]}`,
		`{"n":1,"base":{"log":[` + long + `],"held":true}}`: `{"base":{"held":true},"n":1}`,
		`{"n":1,"text":"` + long + `"}`:                     "",
	} {
		side := series.Side{Teams: []string{"red"}}
		addTeams(&side, []*pb.TeamOutcome{{Team: "red", Outcome: "win", Report: report}})
		assert.Equal(t, want, string(side.Reports["red"]))
	}
}
