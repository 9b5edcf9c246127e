package hosted_test

import (
	"context"
	_ "embed"
	"testing"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/service/servicetest"
)

var (
	//go:embed testdata/manifest.json
	manifestJSON []byte
	//go:embed testdata/pile.js
	pileJS string

	pile   *manifest.Manifest
	engine *policyrunner.Engine
)

func TestMain(m *testing.M) {
	var err error
	if pile, err = manifest.Parse(manifestJSON); err == nil {
		engine, err = policyrunner.Open(context.Background(), policyrunner.Config{})
	}
	if err != nil {
		panic(err)
	}
	servicetest.Main(m)
}

func js(code string) policyrunner.Program {
	return policyrunner.Program{Runtime: policyrunner.JS, Code: []byte(code)}
}

// altered is the pile game with a change made to each game, which the change sees as `game`.
func altered(change string) policyrunner.Program {
	return js(`globalThis.alter = (game) => {` + change + "};\n" + pileJS +
		`const plain = createGame; globalThis.createGame = (setup) => { const game = plain(setup); alter(game); return game; };`)
}
