//go:build full

package main

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/examples/tag"
	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/dev"
	"github.com/seatline/seatline/sdk/go/game"
)

// background runs f until the test ends, and expects a clean stop.
func background(t *testing.T, f func(context.Context) error) {
	done := make(chan error, 1)
	go func() { done <- f(t.Context()) }()
	t.Cleanup(func() { assert.NoError(t, <-done) })
}

func startService(t *testing.T) dev.Info {
	// Not t.TempDir: as root, PostgreSQL runs as another user, who must be able to get in.
	data, err := os.MkdirTemp("", "tag-test")
	require.NoError(t, err)
	require.NoError(t, os.Chmod(data, 0o755))
	t.Cleanup(func() { os.RemoveAll(data) })

	ready := make(chan dev.Info, 1)
	background(t, func(ctx context.Context) error {
		defer close(ready)
		return dev.Run(ctx, dev.Config{Listen: "127.0.0.1:0", Data: data, Log: slog.New(slog.DiscardHandler)}, func(i dev.Info) { ready <- i })
	})
	info, ok := <-ready
	require.True(t, ok, "the service did not start")
	return info
}

func startTag(t *testing.T, opts options) (seat invitation) {
	from, to := io.Pipe()
	background(t, func(ctx context.Context) error {
		defer to.Close()
		return run(ctx, opts, to)
	})
	line, err := bufio.NewReader(from).ReadBytes('\n')
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(line, &seat))
	return seat
}

type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}

// connectAgent returns a function that calls a tool.
func connectAgent(t *testing.T, seat invitation) func(string, map[string]any) map[string]any {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(),
		&mcp.StreamableClientTransport{Endpoint: seat.MCPURL, HTTPClient: &http.Client{Transport: bearer(seat.CommanderToken)}}, nil)
	require.NoError(t, err)
	t.Cleanup(func() { session.Close() })
	return func(tool string, args map[string]any) map[string]any {
		res, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
		require.NoError(t, err)
		require.False(t, res.IsError, "%s: %v", tool, res.StructuredContent)
		return res.StructuredContent.(map[string]any)
	}
}

func awaitResult(t *testing.T, watchURL string) {
	res, err := (&http.Client{Timeout: time.Minute}).Get(watchURL + "events")
	require.NoError(t, err)
	defer res.Body.Close()
	for stream, line := bufio.NewReader(res.Body), ""; !strings.Contains(line, `"disposition":"final"`); {
		line, err = stream.ReadString('\n')
		require.NoError(t, err)
	}
}

// The service's own Tag shares the commander, so this also shows that two hosts do not fight over it.
func TestAPolicyPlaysOnEveryCarrierAndClock(t *testing.T) {
	service := startService(t)
	client, err := game.Dial(game.Config{URL: service.URL, Key: service.StudioKey})
	require.NoError(t, err)
	defer client.Close()

	for _, carrier := range []string{"websocket", "grpc", "unary"} {
		for clock, ticks := range map[string]int{"realtime": 40, "lockstep": 300} {
			t.Run(carrier+" "+clock, func(t *testing.T) {
				seat := startTag(t, options{
					URL: service.URL, Key: service.StudioKey, Carrier: carrier, Clock: clock, Ticks: ticks,
					Opponent: "medium", Listen: "127.0.0.1:0", JSON: true,
				})
				seated, err := client.Commanders.GetCommander(t.Context(), &pb.GetCommanderRequest{Commander: seat.Commander})
				require.NoError(t, err)
				id := seated.GetCommander().GetMatch()

				call := connectAgent(t, seat)
				code := call("game_skill", map[string]any{"name": "tag-strategy", "path": "policy.js"})["text"]
				deployed := call("policy_deploy", map[string]any{"runtime": "js", "code": code})
				require.Equal(t, true, deployed["ok"], deployed)
				call("game_ready", map[string]any{})
				awaitResult(t, seat.WatchURL)

				got, err := client.Matches.GetMatch(t.Context(), &pb.GetMatchRequest{Match: id})
				require.NoError(t, err)
				assert.Equal(t, "final", got.GetMatch().GetResult().GetDisposition())
				assert.EqualValues(t, ticks, got.GetMatch().GetResult().GetTicks())
				assert.Empty(t, got.GetMatch().GetWithheld())
				record, err := client.Matches.GetRecord(t.Context(), &pb.GetRecordRequest{Match: id})
				require.NoError(t, err)
				assert.False(t, record.GetIncomplete())
				entries := strings.Join(record.GetEntries(), "\n")
				assert.Contains(t, entries, `},"policy"]`)
				assert.Contains(t, entries, `},"bot"]`)
			})
		}
	}

	t.Run("an edited manifest needs a new version", func(t *testing.T) {
		_, err := client.Publish(t.Context(), bytes.Replace(tag.Manifest, []byte("foggy"), []byte("misty"), 1))
		assert.ErrorContains(t, err, "give this manifest a new version")
	})
	t.Run("a wrong key says so", func(t *testing.T) {
		err := run(t.Context(), options{URL: service.URL, Key: "wrong", Listen: "127.0.0.1:0"}, io.Discard)
		assert.ErrorIs(t, err, game.ErrKey)
	})
}
