//go:build full && unix

package e2e

import (
	"strconv"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

// table is a game process, and the first match that it has waiting for an agent on red.
type table struct {
	t      *testing.T
	studio studio
	game   *process
	invitation
}

// invitation is the line that an example game prints.
type invitation struct{ MCPURL, CommanderToken, Commander, Match string }

func hostTag(t *testing.T, s studio, ticks int, flags ...string) *table {
	t.Helper()
	tb := &table{t: t, studio: s}
	tb.game = start(t, command(s.env(), program(t, "tag"), append(flags, "--json", "--ticks", strconv.Itoa(ticks))...))
	tb.game.awaitJSON(&tb.game.stdout, "mcpUrl", &tb.invitation)
	found, err := s.Commanders.GetCommander(t.Context(), &pb.GetCommanderRequest{Commander: tb.Commander})
	require.NoError(t, err)
	tb.Match = found.GetCommander().GetMatch()
	return tb
}

func (tb *table) state() *pb.Match {
	tb.t.Helper()
	found, err := tb.studio.Matches.GetMatch(tb.t.Context(), &pb.GetMatchRequest{Match: tb.Match})
	require.NoError(tb.t, err)
	return found.GetMatch()
}

// entry is one line of the record: an intent with its source, or a seat's new state.
type entry struct {
	tick                           int
	team, role, kind, data, source string
}

type record []entry

// finalRecord reads the record of a match that has been played to its end with nothing lost or withheld.
func (tb *table) finalRecord() (all record) {
	t := tb.t
	t.Helper()
	match := tb.state()
	require.Equal(t, "final", match.GetResult().GetDisposition())
	assert.Empty(t, match.GetWithheld())
	for request := (&pb.GetRecordRequest{Match: tb.Match}); ; {
		page, err := tb.studio.Matches.GetRecord(t.Context(), request)
		require.NoError(t, err)
		assert.False(t, page.GetIncomplete(), "the record is incomplete")
		for _, line := range page.GetEntries() {
			var fields []jsontext.Value
			decode(t, []byte(line), &fields)
			e := entry{data: string(fields[4])}
			decode(t, fields[0], &e.tick)
			decode(t, fields[1], &e.team)
			decode(t, fields[2], &e.role)
			if decode(t, fields[3], &e.kind); e.kind == "intent" {
				decode(t, fields[5], &e.source)
			}
			all = append(all, e)
		}
		if request.PageToken = page.GetNextPageToken(); request.PageToken == "" {
			return all
		}
	}
}

// from returns the intents of one source.
func (r record) from(source string) (some record) {
	for _, e := range r {
		if e.source == source {
			some = append(some, e)
		}
	}
	return some
}

func (r record) texts() (texts []string) {
	for _, e := range r {
		texts = append(texts, e.data)
	}
	return texts
}

// drivers lists who drove red's player in turn.
func (r record) drivers(t *testing.T) (drivers string) {
	for _, e := range r {
		if e.kind == "seat" && e.team == "red" && e.role == "player" {
			var seat struct{ Driver string }
			decode(t, []byte(e.data), &seat)
			drivers += seat.Driver + " "
		}
	}
	return drivers
}
