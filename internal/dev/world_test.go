package dev

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAWorldOutlivesItsRun(t *testing.T) {
	a := newAuthor(t)
	a.edit("manifest.json", `["anchor"]}`, `["anchor", "coach"]}`, `{"anchor": "Pulls the rope."}`, `{"anchor": "Pulls.", "coach": "Pulls too."}`,
		`["anchor"], "params"`, `["anchor", "coach"], "params"`)
	require.NoError(t, a.start(Folder{Persistent: true}, "127.0.0.1"))
	a.told("the game needs the methods save and load")
	require.NoError(t, a.stop())

	a.edit("game.ts", "    step() {", "save: () => ({ tick, rope, sides }), load(s: any) { ({ tick, rope } = s); Object.assign(sides, s.sides); },\nstep() {")
	a.play(Folder{Persistent: true}).Begin()
	world := a.seated(nil)
	a.shown("a persistent world")
	require.NoError(t, a.stop())
	require.ErrorContains(t, a.start(Folder{}, "127.0.0.1"), "add --persistent to go on with it")

	agent := a.play(Folder{Persistent: true, Role: "coach"})
	a.told("The world " + world.GetId() + " goes on")
	seats := a.studio.Match(world.GetId()).GetSeats()
	assert.Equal(t, []string{"bot", "agent"}, []string{seats[0].GetController(), seats[1].GetController()})
	assert.NotNil(t, agent.OK("game_observe", nil).Get("observation.breath"))
	require.NoError(t, a.stop())

	a.edit("game.ts", "breath: 20", "breath: 21")
	require.NoError(t, a.start(Folder{Persistent: true}, "127.0.0.1"))
	a.told("a new one begins")
	assert.NotNil(t, a.seated(world).GetPersistent())
	assert.Equal(t, "aborted", a.studio.Match(world.GetId()).GetResult().GetDisposition())
}
