package quickjs

// The fields that the host reaches directly, for want of a function that does.
const (
	contextRuntime     = 16
	contextRandomState = 224
	contextPollCounter = 232
	objectShape        = 20
	runtimeHeapSize    = 20
	runtimeGCThreshold = 108
)

func (vm *VM) load(address uint32) uint32 {
	v, _ := vm.memory.ReadUint32Le(address)
	return v
}

// seed spreads the seed's bits with SplitMix64's mixer. Math.random is a xorshift generator, so a state of zero
// would stay zero, and small seeds would start alike.
func (vm *VM) seed(s uint64) {
	s += 0x9e3779b97f4a7c15
	s = (s ^ s>>30) * 0xbf58476d1ce4e5b9
	s = (s ^ s>>27) * 0x94d049bb133111eb
	vm.memory.WriteUint64Le(vm.engine.context+contextRandomState, max(s^s>>31, 1))
}

// pollSoon makes QuickJS ask about an interruption at its next jump or call, instead of at every 10,000th.
func (vm *VM) pollSoon() { vm.memory.WriteUint32Le(vm.engine.context+contextPollCounter, 0) }

// collectInTime starts the cycle collector by the time that half of the free memory is gone. Left alone, QuickJS
// waits for the heap to grow by half, which may be more than there is.
func (vm *VM) collectInTime() {
	rt := vm.engine.runtime
	if rt == 0 {
		return // still booting
	}
	const leastStep = 64 << 10
	used := int64(vm.load(rt + runtimeHeapSize))
	latest := used + max((int64(vm.opts.MemoryBytes)-used)/2, leastStep)
	if latest < int64(vm.load(rt+runtimeGCThreshold)) {
		vm.memory.WriteUint32Le(rt+runtimeGCThreshold, uint32(latest))
	}
}
