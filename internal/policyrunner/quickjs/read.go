package quickjs

import (
	"encoding/binary"
	"maps"
	"slices"
)

// maxTemplates is how many objects a VM keeps alive between reads for the sake of their shapes.
const maxTemplates = 256

// Read builds the value that an Encoder has received.
func (vm *VM) Read(e *Encoder) Value {
	if len(vm.templates) > maxTemplates {
		for _, source := range slices.Sorted(maps.Keys(vm.templates)) { // The order shapes the heap, and so the fuel.
			vm.Release(vm.templates[source])
		}
		clear(vm.templates)
	}
	var last *shape
	var address uint32
	for _, o := range e.objects {
		if o.shape != last {
			template := vm.template(o.shape.source())
			if template == Exception {
				return Exception
			}
			last, address = o.shape, vm.load(uint32(template)+objectShape)
		}
		binary.LittleEndian.PutUint32(e.message[o.record+shapeOffset:], address)
	}
	binary.LittleEndian.PutUint64(e.message, uint64(e.slots[0].value))
	at, ok := vm.copyIn(e.message)
	if !ok {
		return Exception
	}
	return vm.enter(opRead, at, uint64(len(e.message)))
}

func (vm *VM) template(source string) Value {
	template, ok := vm.templates[source]
	if !ok {
		if template = vm.Eval(source, hostFileName); template != Exception {
			vm.templates[source] = template
		}
	}
	return template
}
