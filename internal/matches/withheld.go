package matches

import (
	"regexp"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/manifest"
)

const maxWithheldKinds = 32

// Withheld counts the game's outputs that failed their schema in one way, and describes the first.
type Withheld struct {
	Output    string             `json:"output"`
	Seat      SeatID             `json:"seat"`
	Tick      int64              `json:"tick"`
	Violation manifest.Violation `json:"violation"`
	Count     int64              `json:"count"`
}

// Proto returns the studio's form of the report.
func (w Withheld) Proto() *pb.Withheld {
	return &pb.Withheld{
		Output: w.Output, Seat: w.Seat.Proto(), Tick: w.Tick, Count: w.Count,
		SchemaCode: w.Violation.Code, Path: w.Violation.Path, Expected: w.Violation.Expected,
	}
}

type withheldLog []Withheld

var indices = regexp.MustCompile(`\[\d+\]`)

// withhold tells the studio of an output that failed its schema: on the link once, and in the match's snapshot.
func (m *Match) withhold(output string, seat SeatID, tick int64, v *manifest.Violation) {
	m.saveSoon()
	m.noteWithheld(output, seat, tick, v)
	defer m.failJob(GuardFault)
	place := indices.ReplaceAllString(v.Path, "")
	for i, known := range m.withheld {
		if known.Output == output && known.Violation.Code == v.Code && indices.ReplaceAllString(known.Violation.Path, "") == place {
			m.withheld[i].Count++
			return
		}
	}
	if len(m.withheld) < maxWithheldKinds {
		first := Withheld{Output: output, Seat: seat, Tick: tick, Violation: *v, Count: 1}
		m.withheld = append(m.withheld, first)
		m.link.send(&pb.Command{Kind: &pb.Command_Withheld{Withheld: first.Proto()}})
	}
}
