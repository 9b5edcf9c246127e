package dev

import (
	"context"
	"log/slog"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/examples/chess"
	"github.com/seatline/seatline/examples/table/tabletest"
	"github.com/seatline/seatline/internal/service/servicetest"
)

func TestChessSurvivesARestart(t *testing.T) {
	t.Parallel()
	cfg := Config{Listen: "127.0.0.1:0", Data: t.TempDir(), Table: new(chess.Table("", "")), Log: slog.New(slog.NewTextHandler(t.Output(), nil))}
	run := func(play func(*servicetest.Agent)) {
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		require.NoError(t, Run(ctx, cfg, func(info Info) {
			defer stop()
			page, err := servicetest.HTTP.Get(info.WatchURL + "game/static/chess.js")
			require.NoError(t, err)
			defer page.Body.Close()
			assert.Contains(t, page.Header.Get("Content-Type"), "javascript")
			play(servicetest.Connect(t, info.MCPURL, info.CommanderToken))
		}))
	}
	move := func(agent *servicetest.Agent, move string) any {
		agent.OK("game_act", tabletest.Answer(t, tabletest.Turn(t, agent), chess.MoveIntent{Move: move}))
		return tabletest.Turn(t, agent).Get("observation.moves")
	}
	var before any
	run(func(agent *servicetest.Agent) {
		agent.OK("game_ready", nil)
		before = move(agent, "e4")
	})
	run(func(agent *servicetest.Agent) {
		assert.Contains(t, move(agent, "a3"), before.(string)+" 2. a3 ")
	})
}
