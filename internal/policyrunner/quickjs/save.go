package quickjs

import (
	"cmp"
	"maps"

	"github.com/seatline/seatline/internal/policyrunner/cow"
	"github.com/seatline/seatline/internal/policyrunner/wasm"
)

// State is what a VM has outside its memory. Between turns the engine's one global, the stack pointer, is back at
// the top, and its table never changes.
type State struct {
	Templates map[string]Value `json:"templates,omitempty"`
}

// Save returns, between turns, how the VM differs from base, an earlier stage of the same script on the same Engine.
func (vm *VM) Save(base *VM) (State, []byte, error) {
	vm.hold()
	defer vm.End()
	if err := cmp.Or(vm.err, base.err); err != nil {
		return State{}, nil, err
	}
	return State{maps.Clone(vm.templates)}, cow.Diff(base.memory, vm.memory), nil
}

// Restore turns a VM like Save's base into the one that was saved. Values mean something only inside the sandbox,
// so false ones can harm nothing else. After an error the VM must be closed.
func (vm *VM) Restore(s State, diff []byte) error {
	vm.hold()
	defer vm.End()
	if vm.err != nil {
		return vm.err
	}
	clear(vm.templates)
	maps.Copy(vm.templates, s.Templates)
	return cow.Patch(vm.memory, diff)
}

// MaxMemory is the size to which a VM's whole memory can grow, with the engine's own data and stack.
func (e *Engine) MaxMemory(memoryBytes int) int {
	return e.size + (memoryBytes+wasm.PageSize-1)/wasm.PageSize*wasm.PageSize
}
