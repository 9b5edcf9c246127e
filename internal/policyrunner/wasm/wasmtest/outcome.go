package wasmtest

import (
	"context"
	"crypto/sha256"
	"strings"

	"github.com/tetratelabs/wazero/api"
)

// Outcome is all that a host can see of a run of a Program.
type Outcome struct {
	Results []uint64
	Trap    string
	Memory  [sha256.Size]byte
}

// Run calls an instance's main. It also returns the error that Outcome.Trap comes from.
func Run(ctx context.Context, instance api.Module, argument uint32) (Outcome, error) {
	results, err := instance.ExportedFunction("main").Call(ctx, uint64(argument))
	memory, _ := instance.Memory().Read(0, instance.Memory().Size())
	o := Outcome{Memory: sha256.Sum256(memory)}
	for _, r := range results {
		o.Results = append(o.Results, uint64(uint32(r)))
	}
	if err != nil {
		o.Trap, _, _ = strings.Cut(err.Error(), "\n") // The stack trace that follows has function numbers.
	}
	return o, err
}
