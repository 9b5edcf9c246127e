package colony_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/manifest"
)

func count(texts []jsontext.Value, part string) int { return strings.Count(fmt.Sprint(texts), part) }

func TestAnEndlessColonyGoesOnWithinItsSchemas(t *testing.T) {
	t.Parallel()
	m, hoard := folder(t).Manifest, players{"hard", idle, "hard"}
	got := play(t,
		match{Seed: 1, Players: all("hard"), Days: 2400, Trace: true},
		match{Seed: 2, Players: all(idle), Days: 2400, Trace: true},
		match{Seed: 3, Players: hoard, Days: 3000, Trace: true, Options: object{"days": 1000, "hardship": 2}},
		match{Seed: 4, Players: all("easy"), Days: 1200, Trace: true, Options: object{"days": 10}})
	for _, world := range got {
		for schema, outputs := range map[*manifest.Node][]jsontext.Value{
			m.Observation: world.Observations, m.Event: world.Events, m.Report: world.Episodes, m.View: world.Views, m.Observer: world.Observed,
		} {
			require.NotEmpty(t, outputs)
			for _, output := range outputs {
				require.Nil(t, schema.Guard(output, nil), "%s", output)
			}
		}
		assert.Less(t, len(world.Saved), 2000, "a checkpoint does not grow with age")
	}
	assert.Equal(t, 10, count(got[0].Episodes, `"beacon_lit"`), "good play lights the beacon on every voyage")
	assert.Equal(t, 9, count(got[0].Events, `"ship_hailed"`))
	assert.Equal(t, 9, count(got[1].Events, `"ship_passed"`))
	assert.Greater(t, count(got[1].Events, `"landed"`), 5)
	assert.Greater(t, count(got[0].Observed, `"raidIn"`), 2*count(got[0].Views, `"raidIn"`), "only the observer knows of an unsighted raid")
}

func TestSaveAndLoadLoseNothing(t *testing.T) {
	t.Parallel()
	plain := match{Seed: 9, Players: all("medium"), Days: 600, Trace: true, Mandate: mandate{Directive: object{"focus": "growth"}}}
	reloaded := plain
	reloaded.Reload = true
	got := play(t, plain, reloaded)
	assert.Equal(t, got[0], got[1])
}
