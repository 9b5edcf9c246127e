package wasmguest

// Spec is what the host expects of a module.
type Spec struct {
	Funcs []Func
	// MemoryBytes is the most that the module may declare as its memory's maximum.
	MemoryBytes int
	// Sections names the custom sections to keep.
	Sections []string
}

// Func is an export that takes the address and the length of its input.
type Func struct {
	Name string
	// Replies is set if it returns an i64: its output's address in the high half, and its length in the low half.
	// Whatever another function returns is ignored.
	Replies  bool
	Optional bool
}

// The names that mean the same for every guest.
const (
	memoryExport     = "memory"
	allocExport      = "alloc"
	initializeExport = "_initialize" // where linkers put the constructors of a module that has no main
	logModule        = "env"
	logImport        = "log"
)
