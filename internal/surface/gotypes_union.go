package surface

import (
	"strings"

	"github.com/seatline/seatline/internal/manifest"
)

// goVariant is one struct of a sealed interface.
type goVariant struct {
	manifest.Variant
	goName, about string
}

func (g *goFile) intents() {
	variants := make([]goVariant, len(g.m.Intents))
	for i, in := range g.m.Intents {
		variants[i] = goVariant{
			Variant: manifest.Variant{Name: in.Kind, Doc: in.Doc, Fields: in.Params},
			goName:  g.names.claim(in.TypeName()),
			about:   `the intent "` + in.Kind + `", for ` + strings.Join(in.Roles, ", "),
		}
	}
	g.printf(`
// Intent is one input of a seat. Switch on its type to read it.
type Intent interface {
	// Kind returns the intent's name on the wire.
	Kind() string
	isIntent()
}

// DecodeIntent reads an intent that the service has checked.
func DecodeIntent(data []byte) (Intent, error) {
`)
	g.decoder("Intent", "kind", variants)
	for _, v := range variants {
		g.variant("Intent", "kind", v, reserve("Kind", "MarshalJSON"))
		g.printf("\n// Kind returns %q.\nfunc (%s) Kind() string { return %[1]q }\n", v.Name, v.goName)
		g.drain()
	}
}

// union wraps its interface in a struct, because encoding/json cannot decode into an interface.
func (g *goFile) union(name string, n *manifest.Node) {
	sealed := g.names.claim(name + "Variant")
	variants := make([]goVariant, len(n.Variants))
	for i, v := range n.Variants {
		variants[i] = goVariant{v, g.names.claim(name + exported(v.Name)), `the variant "` + v.Name + `" of ` + name}
	}
	g.printf(`type %[1]s struct{ Value %[2]s }

// %[2]s is one of the shapes that %[1]s holds.
type %[2]s interface{ is%[2]s() }

// MarshalJSON writes the variant.
func (u %[1]s) MarshalJSON() ([]byte, error) {
	if u.Value == nil {
		return nil, fmt.Errorf("%%T has no Value", u)
	}
	return json.Marshal(u.Value)
}

// UnmarshalJSON reads the variant that the tag names.
func (u *%[1]s) UnmarshalJSON(data []byte) (err error) {
	u.Value, err = unmarshal%[2]s(data)
	return err
}

func unmarshal%[2]s(data []byte) (%[2]s, error) {
`, name, sealed)
	g.decoder(sealed, n.Tag, variants)
	for _, v := range variants {
		g.variant(sealed, n.Tag, v, reserve("MarshalJSON"))
	}
}

// decoder writes the body of a function that reads data into the variant that its tag names.
func (g *goFile) decoder(sealed, tag string, variants []goVariant) {
	g.printf("name, fields, err := cutTag(data, %q)\nif err != nil {\nreturn nil, err\n}\nswitch name {\n", tag)
	for _, v := range variants {
		g.printf("case %q:\nreturn decodeAs[%s](fields)\n", v.Name, v.goName)
	}
	g.printf("}\nreturn nil, fmt.Errorf(\"%s: unknown %s %%q\", name)\n}\n", sealed, tag)
}

func (g *goFile) variant(sealed, tag string, v goVariant, members names) {
	g.heading(v.goName, v.about, v.Doc)
	g.structure(v.goName, v.Fields, members)
	g.printf(`
func (%[1]s) is%[2]s() {}

// MarshalJSON writes the fields with their tag.
func (v %[1]s) MarshalJSON() ([]byte, error) {
	type fields %[1]s
	return json.Marshal(struct {
		Tag string `+"`json:%[3]q`"+`
		fields
	}{%[4]q, fields(v)})
}
`, v.goName, sealed, tag, v.Name)
}
