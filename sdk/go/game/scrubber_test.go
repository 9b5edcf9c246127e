package game_test

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

func (j *jar) ObserverView() any { return []int{j.Tick, j.Sum} }

// View is as large as one can be.
func (j *jar) View(string) any { return strings.Repeat("x", game.MaxDebugViewBytes-2) }

func (j *jar) Observe(_ game.Seat, since int64, detail []string) any {
	if j.Tick == 5 {
		panic("the jar cracked")
	}
	return fmt.Sprint(since, detail)
}

func exporting(file string, count *int) func(context.Context, io.Writer) error {
	return func(_ context.Context, to io.Writer) error {
		*count++
		_, err := io.WriteString(to, file)
		return err
	}
}

func scrubJar(file string, scrub *pb.Scrub) (window *pb.ScrubWindow, shown []string) {
	window = new(game.Scrubber).Window(context.Background(), jarRelease(new(int)), scrub, exporting(file, new(int)))
	for _, tick := range window.GetTicks() {
		shown = append(shown, tick.GetData())
	}
	return window, shown
}

func TestEveryWindowAgreesWithSeek(t *testing.T) {
	for _, file := range []string{jarReplay, jarWorld("4 3")} {
		replay, err := game.ReadReplay(strings.NewReader(file))
		require.NoError(t, err)
		for from := replay.Start(); from <= 5; from++ {
			var want []string
			for to := from; to <= 5; to++ {
				sought, err := game.Seek(t.Context(), jarRelease(new(int)), replay, to)
				require.NoError(t, err)
				want = append(want, fmt.Sprintf("[%d,%d]", to, sought.Adapter.(*jar).Sum))
				window, shown := scrubJar(file, &pb.Scrub{From: from, To: to})
				assert.Equal(t, []any{want, "observer", ""}, []any{shown, window.GetSource(), window.GetProblem()})
			}
		}
	}
}

func TestAWindowHasEachTicksEntriesAndRefusals(t *testing.T) {
	window, shown := scrubJar(jarReplay, &pb.Scrub{From: 3, To: 99})
	require.Len(t, shown, 4)
	assert.True(t, proto.Equal(&pb.ScrubTick{Tick: 3, Data: "[3,3]", Entries: []*pb.ScrubEntry{
		{Team: "a", Role: "r", Kind: "intent", Value: `{"n":10}`, Source: "agent", Refused: new("full")},
	}}, window.GetTicks()[0]), window.GetTicks()[0])
	assert.Nil(t, window.GetTicks()[1].GetEntries()[0].Refused)
	assert.Empty(t, window.GetTicks()[2].GetEntries())
}

func TestAWindowKeepsTheTicksBeforeItsProblem(t *testing.T) {
	for problem, c := range map[string]struct {
		file  string
		scrub *pb.Scrub
		ticks int
	}{
		"differs from its record at tick 4":   {editedJar("0193", "0194"), &pb.Scrub{To: 6}, 4},
		"the outcome of team a is win":        {editedJar(`"win"`, `"loss"`), &pb.Scrub{To: 6}, 7},
		"failed at tick 5: the jar cracked":   {jarReplay, &pb.Scrub{To: 6, Team: "a", Role: "r"}, 5},
		"the replay is incomplete":            {editedJar(`"ticks":6`, `"ticks":6,"incomplete":true`), &pb.Scrub{To: 6}, 0},
		"the replay now has ticks 2 to 6":     {jarWorld("4 3"), &pb.Scrub{To: 1}, 0},
		"it is over 32 MiB":                   {strings.Repeat(" ", game.MaxScrubBytes+1), &pb.Scrub{}, 0},
		"is of another game or version: it i": {editedJar(`"gameVersion":"1"`, `"gameVersion":"2"`), &pb.Scrub{}, 0},
	} {
		window, shown := scrubJar(c.file, c.scrub)
		assert.Contains(t, window.GetProblem(), problem)
		assert.Len(t, shown, c.ticks, problem)
	}
}

func TestAWindowOfLargeTicksEndsEarlyAndFitsOneRequest(t *testing.T) {
	window, shown := scrubJar(jarReplay, &pb.Scrub{To: 6, Team: "a"})
	assert.Len(t, shown, 2)
	assert.Empty(t, window.GetProblem())

	crowded := editedJar(`[2,"a"`, strings.Repeat(`[1,"a","r","intent",{"n":0},"bot"],`, 5000)+`[2,"a"`, `"full",2]`, `"full",5002]`)
	window, _ = scrubJar(crowded, &pb.Scrub{From: 1, To: 6, Team: "a"})
	first := window.GetTicks()[0]
	assert.Positive(t, first.GetOmitted())
	assert.Equal(t, 5000, len(first.GetEntries())+int(first.GetOmitted()))
	assert.Less(t, proto.Size(window), 1<<20)
}

func TestAScrubberKeepsAReplayUntilItChangesOrIsLeftAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var scrubber game.Scrubber
		exports := 0
		ask := func(revision string) int {
			window := scrubber.Window(t.Context(), jarRelease(new(int)), &pb.Scrub{Match: "m", Revision: revision}, exporting(jarReplay, &exports))
			require.Len(t, window.GetTicks(), 1)
			return exports
		}
		assert.Equal(t, []int{1, 1, 2, 2}, []int{ask("a"), ask("a"), ask("b"), ask("b")})
		time.Sleep(3 * time.Minute)
		assert.Equal(t, 3, ask("b"))
	})
}
