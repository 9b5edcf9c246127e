package wasmguest

import (
	"errors"
	"fmt"

	"github.com/tetratelabs/wazero/api"

	"github.com/seatline/seatline/internal/policyrunner/cow"
)

// State is what a guest has outside its memory.
type State struct {
	Cells []uint64 `json:"cells,omitempty"`
	// Tables has each entry's place in the catalogue.
	Tables [][]uint32 `json:"tables,omitempty"`
}

// reachFuel is ample for any of the functions that exposeState adds. None of them loops or calls the guest.
const reachFuel = 1 << 20

// Save returns, between calls, how the instance differs from base, which has the same module and has only started.
func (in *Instance) Save(base *Instance) (s State, diff []byte, err error) {
	err = in.turn(reachFuel, func() error {
		if base.err != nil {
			return base.err
		}
		if _, err := in.reach(spillExport); err != nil {
			return err
		}
		for _, cell := range in.cells() {
			s.Cells = append(s.Cells, cell.Get())
		}
		diff = cow.Diff(base.module.Memory(), in.module.Memory())
		s.Tables, err = in.saveTables()
		return err
	})
	return s, diff, err
}

// Restore turns an instance like Save's base into the one that was saved. It trusts nothing that it is given.
// After an error the instance must be closed.
func (in *Instance) Restore(s State, diff []byte) error {
	return in.turn(reachFuel, func() error {
		cells := in.cells()
		if len(cells) != len(s.Cells) || in.countTables() != len(s.Tables) {
			return errors.New("its globals or tables are not this module's")
		}
		for i, cell := range cells {
			cell.Set(s.Cells[i])
		}
		for i, places := range s.Tables {
			if !in.restoreTable(i, places) {
				return fmt.Errorf("table %d cannot take its entries", i)
			}
		}
		if _, err := in.reach(fillExport); err != nil {
			return err
		}
		return cow.Patch(in.module.Memory(), diff)
	})
}

// reach calls one of the exports that exposeState adds. Where there was no need for it, the answer is zero.
func (in *Instance) reach(name string, args ...uint64) (uint64, error) {
	return in.reacher(name)(args...)
}

// reacher is for many calls, since each look-up makes a native stack.
func (in *Instance) reacher(name string) func(args ...uint64) (uint64, error) {
	f := in.module.ExportedFunction(name)
	return func(args ...uint64) (uint64, error) {
		if f == nil {
			return 0, nil
		}
		in.tank.Fill(reachFuel)
		results, err := f.Call(in.ctx, args...)
		if len(results) == 0 {
			return 0, err
		}
		return results[0], err
	}
}

func (in *Instance) cells() (cells []api.MutableGlobal) {
	for {
		cell, ok := in.module.ExportedGlobal(numbered(cellExport, len(cells))).(api.MutableGlobal)
		if !ok {
			return cells
		}
		cells = append(cells, cell)
	}
}

func (in *Instance) countTables() (n int) {
	for in.module.ExportedFunction(numbered(sizeExport, n)) != nil {
		n++
	}
	return n
}

// references reads a whole table.
func (in *Instance) references(size, get string) ([]uint64, error) {
	count, err := in.reach(size)
	all, read := make([]uint64, uint32(count)), in.reacher(get)
	for i := 0; i < len(all) && err == nil; i++ {
		all[i], err = read(uint64(i))
	}
	return all, err
}

func (in *Instance) saveTables() ([][]uint32, error) {
	origins, err := in.references(originsExport, originExport)
	if err != nil {
		return nil, err
	}
	places := map[uint64]uint32{}
	for place, reference := range origins {
		if _, ok := places[reference]; !ok {
			places[reference] = uint32(place)
		}
	}
	tables := make([][]uint32, in.countTables())
	for i := range tables {
		entries, err := in.references(numbered(sizeExport, i), numbered(getExport, i))
		if err != nil {
			return nil, err
		}
		for _, reference := range entries {
			place, ok := places[reference]
			if !ok {
				return nil, errors.New("a table holds a reference that is not in the catalogue")
			}
			tables[i] = append(tables[i], place)
		}
	}
	return tables, nil
}

func (in *Instance) restoreTable(table int, places []uint32) (ok bool) {
	size, err := in.reach(numbered(sizeExport, table))
	if err != nil || len(places) < int(uint32(size)) || len(places) > maxTableEntries {
		return false
	}
	if old, err := in.reach(numbered(growExport, table), uint64(len(places)-int(uint32(size)))); err != nil || int32(old) < 0 {
		return false
	}
	set := in.reacher(numbered(setExport, table))
	for i := 0; i < len(places) && err == nil; i++ {
		_, err = set(uint64(i), uint64(places[i]))
	}
	return err == nil
}
