package traces_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/traces"
)

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

// invent stores a random trace but for its end, which is the reader's tail. The rows may have some of that too.
func (r rig) invent(random *rand.Rand) (reader traces.Reader, all []traces.Line, entries int64) {
	match, tail := r.match(), &matches.Tail{}
	var tick, notes int64
	store := func() {
		if len(tail.Entries) > 0 {
			r.chunk(match, tail.First, string(tail.Entries))
		}
		r.save(match, matches.Trace{Notes: tail.Notes})
	}
	for range 600 {
		tick += random.Int64N(2)
		l := traces.Line{Tick: tick, Place: matches.Place{Entry: entries, Note: matches.OnEntry}, Text: `{"kind":"say","text":"},\"refused\",]"}`}
		l.Sort = matches.Sort{Kind: "intent", Seat: matches.SeatID{Team: pick(random, "red", "blue"), Role: pick(random, "lead", "wing")}, Source: pick(random, traces.Sources...)}
		write := func(kind, rest string) {
			tail.Entries, entries = fmt.Appendf(tail.Entries, "[%d,%q,%q,%q,%s]\n", tick, l.Seat.Team, l.Seat.Role, kind, rest), entries+1
		}
		switch chance := random.IntN(100); {
		case chance < 30:
			notes++
			l.Note, l.Code, l.Kind = notes, "invalid", pick(random, "intent", "withheld")
			tail.Notes = append(tail.Notes, l)
		case chance < 40:
			l.Kind, l.Source = pick(random, "seat", "digest"), ""
			write(l.Kind, l.Text)
		default:
			if write("intent", l.Text+`,"`+l.Source+`"`+pick(random, "", `,["lead","wing"]`)); chance < 42 {
				l.Code, l.Detail = "game", "unlucky"
				write("refused", `"unlucky"`)
			}
		}
		if all = append(all, l); random.IntN(25) == 0 {
			store()
			tail = &matches.Tail{First: entries, StoredNotes: notes}
		}
	}
	reader, stored := r.Reader(r.t.Context(), r.tenant, match, false), pick(random, true, false)
	if stored {
		store()
	}
	if !stored || pick(random, true, false) {
		reader.Tail = tail
	}
	return reader, all, entries
}

func (r rig) readAll(reader traces.Reader, q traces.Query) (all []traces.Line) {
	for more := true; more; {
		page := r.read(reader, q)
		require.LessOrEqual(r.t, len(page.Lines), q.Limit)
		if q.From, more = page.Reached, page.More; q.Backward {
			all = append(page.Lines, all...)
		} else {
			all = append(all, page.Lines...)
		}
	}
	return all
}

func TestPagesInEitherDirectionGiveEachLineOnce(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 1))
		reader, all, entries := r.invent(random)
		for _, f := range []traces.Filter{{}, {Refused: true}, {Team: "red", Role: "wing"}, {Source: "owner"}, {Kind: "digest"}, {Kind: "withheld"}, {Team: "blue", Refused: true}} {
			want := slices.DeleteFunc(slices.Clone(all), func(l traces.Line) bool {
				return !strings.HasPrefix(l.Seat.Team, f.Team) || !strings.HasPrefix(l.Seat.Role, f.Role) || !strings.HasPrefix(l.Source, f.Source) ||
					!strings.HasPrefix(l.Kind, f.Kind) || f.Refused && l.Code == "" || l.Kind == "digest" && f.Kind == ""
			})
			limit, tick := 20+random.IntN(100), random.Int64N(300)
			require.Equal(t, want, r.readAll(reader, traces.Query{Filter: f, From: traces.Start, Limit: limit}), "seed %d, %+v", seed, f)
			require.Equal(t, want, r.readAll(reader, traces.Query{Filter: f, From: traces.End, Backward: true, Limit: limit}), "seed %d, %+v", seed, f)

			from, err := reader.Seek(t.Context(), tick, entries)
			require.NoError(t, err)
			want = slices.DeleteFunc(want, func(l traces.Line) bool { return l.Tick < tick })
			require.Equal(t, want, append([]traces.Line{}, r.readAll(reader, traces.Query{Filter: f, From: from, Tick: tick, Limit: limit})...), "seed %d, %+v", seed, f)
		}
	}
}

func TestASearchOfALongTraceStopsAndCanGoOn(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	const chunks, each = 60, 2000
	match := r.match()
	r.chunk(match, 0, `[0,"blue","lead","intent",{"kind":"add","n":13},"agent"]`+"\n"+`[0,"blue","lead","refused","unlucky"]`+"\n")
	for i := range int64(chunks) {
		r.chunk(match, 2+i*each, strings.Repeat(fmt.Sprintf(`[%d,"red","lead","intent",{"kind":"add","n":1},"bot"]`+"\n", i+1), each))
	}
	reader := r.Reader(t.Context(), r.tenant, match, false)
	blue := traces.Query{Filter: traces.Filter{Team: "blue"}, From: traces.End, Backward: true, Limit: 10}

	page := r.read(reader, blue)
	assert.True(t, page.More && len(page.Lines) == 0 && page.Reached.Entry > chunks*each/3, "it read down to %v", page.Reached)
	assert.Len(t, r.readAll(reader, blue), 1)

	blue.Refused = true
	assert.Len(t, r.read(reader, blue).Lines, 1, "refusals are found without a search")

	from, err := reader.Seek(t.Context(), 50, 2+chunks*each)
	require.NoError(t, err)
	assert.EqualValues(t, 2+49*each, r.read(reader, traces.Query{From: from, Tick: 50, Limit: 1}).Lines[0].Entry)
}

func FuzzParseID(f *testing.F) {
	for _, id := range []string{"0", "120-7", "-1", "1-", "1-2-3", "9223372036854775807"} {
		f.Add(id)
	}
	f.Fuzz(func(t *testing.T, id string) {
		if place, err := traces.ParseID(id); err == nil {
			again, err := traces.ParseID(traces.ID(place))
			require.NoError(t, err)
			assert.True(t, again == place && place.Compare(traces.Start) >= 0 && place.Compare(traces.End) < 0)
		}
	})
}
