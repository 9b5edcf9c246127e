//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/examples/tag"
	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/bench/series"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
)

const tagBench, simulatorArgument = "../../examples/tag/bench.json", "simulate-tag"

// With simulatorArgument, the test binary is a studio's headless process.
func init() {
	if os.Args[len(os.Args)-1] != simulatorArgument {
		return
	}
	client, err := game.Dial(game.Config{URL: os.Getenv("SEATLINE_URL"), Key: os.Getenv("SEATLINE_KEY")})
	if err == nil {
		cfg := game.SimulatorConfig{Game: os.Getenv("SEATLINE_GAME"), Version: os.Getenv("SEATLINE_VERSION"), Capacity: 8}
		err = client.Simulate(context.Background(), cfg, tag.Definition)
	}
	log.Fatal(err)
}

// benchCalled is one `seatline bench`, with all that it has printed so far.
type benchCalled struct {
	out       string
	interrupt context.CancelFunc
	code      chan int

	mu   sync.Mutex
	text strings.Builder
}

func (b *benchCalled) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(data)
}

func (b *benchCalled) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

func callBench(t *testing.T, args ...string) *benchCalled {
	b := &benchCalled{out: filepath.Join(t.TempDir(), "out"), code: make(chan int, 1)}
	if args[0] != "compare" {
		args = append([]string{"--url=", "--out", b.out}, args...)
	}
	var ctx context.Context
	ctx, b.interrupt = context.WithCancel(t.Context())
	parser := kong.Must(&cli{}, kong.Writers(b, b), kong.BindTo(ctx, (*context.Context)(nil)))
	command, err := parser.Parse(append([]string{"bench"}, args...))
	require.NoError(t, err)
	var running sync.WaitGroup
	running.Go(func() {
		exit, _ := errors.AsType[benchExit](command.Run())
		fmt.Fprintln(b, exit.error)
		b.code <- exit.code
	})
	t.Cleanup(running.Wait)
	return b
}

func (b *benchCalled) exits(t *testing.T, code int, says string) *benchCalled {
	t.Helper()
	got := <-b.code
	require.Equal(t, code, got, b.String())
	assert.Contains(t, b.String(), says)
	return b
}

func (b *benchCalled) file(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(b.out, name))
	require.NoError(t, err)
	return string(data)
}

// await returns the first group of a pattern, once it has been printed.
func (b *benchCalled) await(t *testing.T, pattern string) string {
	t.Helper()
	var found []string
	servicetest.Eventually(t, pattern+" is printed", func() bool {
		found = regexp.MustCompile(pattern).FindStringSubmatch(b.String())
		return found != nil
	})
	return found[1]
}

func TestBenchOfTagGivesTheSameBytesOnAnySimulator(t *testing.T) {
	t.Parallel()
	self, err := os.Executable()
	require.NoError(t, err)
	builtIn := callBench(t, tagBench).exits(t, 0, "Passed. 48 trials: 48 final")
	own := callBench(t, tagBench, "--no-replays", "--manifest", "../../examples/tag/manifest.json", "--simulator", "'"+self+"' "+simulatorArgument).exits(t, 0, "Passed")

	assert.Equal(t, builtIn.file(t, "results.json"), own.file(t, "results.json"))
	assert.NotEqual(t, builtIn.file(t, "timings.json"), own.file(t, "timings.json"))
	assert.FileExists(t, filepath.Join(builtIn.out, "replays", "00048.json"))
	assert.NoDirExists(t, filepath.Join(own.out, "replays"))
	callBench(t, "compare", builtIn.out, filepath.Join(own.out, "results.json")).exits(t, 0, "gems of planner")
}

func TestASimulatorsWholeGroupIsStopped(t *testing.T) {
	t.Parallel()
	// The pipe ends once every process that was given it has.
	alive, held, err := os.Pipe()
	require.NoError(t, err)
	defer alive.Close()
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- runSimulator(ctx, `(trap '' TERM; echo "$WORD"; sleep 200) & wait`, held, "WORD=x") }()
	line := make([]byte, 2)
	_, err = io.ReadFull(alive, line)
	require.NoError(t, err)
	assert.Equal(t, "x\n", string(line))
	stop()
	require.NoError(t, errors.Join(<-ended, held.Close(), alive.SetReadDeadline(time.Now().Add(time.Minute))))
	_, err = io.ReadAll(alive)
	assert.NoError(t, err)

	assert.ErrorContains(t, runSimulator(t.Context(), "exit 7", io.Discard), "exit status 7")
}

func TestBenchOnAService(t *testing.T) {
	t.Parallel()
	s := servicetest.Start(t)
	studio := s.Studio("acme")
	studio.SimulateFull(servicetest.FullDefinition)
	call := func(args ...string) *benchCalled {
		return callBench(t, append(args, "--url", s.API.URL, "--key", studio.Key)...)
	}
	spec := func(oldNew ...string) string {
		path := filepath.Join(t.TempDir(), "spec.json")
		require.NoError(t, os.WriteFile(path, []byte(strings.NewReplacer(oldNew...).Replace(`{"name": "n", "game": "tally", "track": "gauntlet",
			"entrants": [{"name": "quick", "policies": {"lead": {"runtime": "js", "code": "function think() { return [{kind: 'finish'}] }"}}}],
			"references": [{"name": "bot", "bot": "idle"}], "scenarios": [{"name": "s", "seeds": [1], "sides": [["red"], ["blue"]], "maxTicks": 20}],
			"guardrails": [{"metric": "win", "scope": {"entrant": "quick"}, "aggregation": "mean", "comparator": "==", "threshold": 1}]}`)), 0o600))
		return path
	}

	passed := call(spec()).exits(t, 0, "Passed")
	failed := call(spec(`"=="`, `"<"`, `"maxTicks": 20`, `"maxTicks": 30`)).exits(t, benchFailed, "Guardrail 1 failed: mean of win (entrant quick) is 1, and must be < 1.")
	callBench(t, "compare", passed.out, failed.out).exits(t, benchFailed, "terms.scenarios[0].maxTicks: 20 against 30")
	callBench(t, "compare", passed.out, tagBench).exits(t, benchBroken, "not a results.json")
	refused := call(spec(`"idle"`, `"lazy"`, `"mean"`, `"mode"`)).exits(t, benchBroken, "references[0].bot")
	assert.Contains(t, refused.String(), "guardrails[0].aggregation")
	assert.NoDirExists(t, refused.out)

	again := call("--resume", passed.await(t, `Series (\w+):`)).exits(t, 0, "Passed")
	assert.Equal(t, passed.file(t, "results.json"), again.file(t, "results.json"))
	call("--resume", "s_none").exits(t, benchBroken, "no such series")

	// No runner comes, so this waits until it is interrupted.
	waiting := call(spec(`"entrants": [`, `"budget": {"seconds": 60}, "entrants": [{"name": "m", "model": {"name": "it's", "plays": "live"}}, `))
	assert.Equal(t, ` --provider openai --model='it'\''s'`, waiting.await(t, `SEATLINE_TOKEN=\w+ seatline-agent run --series `+s.API.URL+`(.*)\n`))
	id := waiting.await(t, `Series (\w+):`)
	servicetest.Eventually(t, "the policy has played", func() bool {
		got, err := studio.Series.GetSeries(t.Context(), &pb.GetSeriesRequest{Series: id})
		return err == nil && got.GetSeries().GetPlayed() == 2
	})
	follower := call("--resume", id)
	follower.interrupt()
	follower.exits(t, benchInterrupted, "go on with --resume "+id)
	waiting.interrupt()
	waiting.exits(t, benchInterrupted, "4 trials: 2 final, 0 truncated, 0 failed, 2 unplayed")
	assert.Contains(t, waiting.file(t, "results.json"), `"state":"`+series.Aborted)
	call("--resume", id).exits(t, benchFailed, "The series was aborted")
}
