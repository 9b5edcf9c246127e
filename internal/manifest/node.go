package manifest

// Type is the "t" of a schema node.
type Type string

// The node types. "opt" is not among them: it is read into Field.Optional.
const (
	Enum  Type = "enum"
	ID    Type = "id"
	Str   Type = "str"
	Int   Type = "int"
	Num   Type = "num"
	Bool  Type = "bool"
	List  Type = "list"
	Ints  Type = "ints"
	Obj   Type = "obj"
	Union Type = "union"
)

// Node is one node of the schema language. Only Parse makes nodes, and they never change afterwards.
type Node struct {
	Type Type
	Doc  string

	Values    []string // enum
	Prefix    string   // id
	MaxLength int      // str, in code points
	Pattern   string   // str, as declared
	Min, Max  float64  // int, num, and the items of ints
	Item      *Node    // list
	MaxItems  int      // list, ints
	Fields    []Field  // obj, in declared order
	Replace   bool     // obj with "merge":"replace"
	Tag       string   // union
	Variants  []Variant

	index index // of Values, Fields or Variants
	rule  *rule // str with a pattern
}

// Field is a member of an object.
type Field struct {
	Name     string
	Node     *Node
	Optional bool
}

// Variant is one shape of a union, without its tag.
type Variant struct {
	Name   string
	Doc    string
	Fields []Field

	index index
}
