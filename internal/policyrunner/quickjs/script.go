package quickjs

const (
	fileNameAddress = 32
	hostFileName    = "<host>"
	maxFileName     = 31
	evalCompileOnly = 1 << 5
)

// Eval runs a classic script in the global scope. Stack traces call it file.
func (vm *VM) Eval(code, file string) Value { return vm.eval(code, file, 0) }

// Compile is Eval without running the script.
func (vm *VM) Compile(code, file string) Value { return vm.eval(code, file, evalCompileOnly) }

func (vm *VM) eval(code, file string, flags uint64) Value {
	at, ok := vm.copyIn(append([]byte(code), 0))
	if !ok {
		return Exception
	}
	vm.memory.WriteString(fileNameAddress, file[:min(len(file), maxFileName)]+"\x00")
	return vm.enter(opEval, uint64(len(code))<<32|at, flags)
}

func (vm *VM) copyIn(b []byte) (address uint64, ok bool) {
	at := vm.enter(opAllocate, uint64(len(b)), 0)
	if vm.err == nil && (at == 0 || !vm.memory.Write(uint32(at), b)) {
		vm.err = ErrMemory
	}
	return uint64(at), vm.err == nil
}

// Call calls a function and releases its argument. If that is Exception, so is the result.
func (vm *VM) Call(function, argument Value) Value {
	return vm.enter(opCall, uint64(function), uint64(argument))
}

// Release gives up a value that an operation returned.
func (vm *VM) Release(v Value) {
	if v.counted() {
		vm.enter(opRelease, uint64(v), 0)
	}
}

// TakeException returns what was thrown by the last operation that gave Exception.
func (vm *VM) TakeException() Value { return vm.enter(opTakeException, 0, 0) }

// RunJobs runs promise jobs until there are none left.
func (vm *VM) RunJobs() { vm.enter(opRunJobs, 0, 0) }
