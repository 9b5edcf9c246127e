package surface

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/manifest"
)

// schema is the part of JSON Schema that every MCP client takes: one type a node, enum in place of
// const, anyOf in place of oneOf, and no references.
type schema struct {
	Dialect     string     `json:"$schema,omitzero"`
	Type        string     `json:"type"`
	Description string     `json:"description,omitzero"`
	Enum        []string   `json:"enum,omitzero"`
	Pattern     string     `json:"pattern,omitzero"`
	MaxLength   *int       `json:"maxLength,omitzero"`
	Minimum     *float64   `json:"minimum,omitzero"`
	Maximum     *float64   `json:"maximum,omitzero"`
	MaxItems    *int       `json:"maxItems,omitzero"`
	Items       *schema    `json:"items,omitzero"`
	AnyOf       []*schema  `json:"anyOf,omitzero"`
	Properties  properties `json:"properties,omitzero"`
	Required    []string   `json:"required,omitzero"`
	Additional  *bool      `json:"additionalProperties,omitzero"`
}

type property struct {
	name     string
	schema   *schema
	required bool
}

// properties is written as an object in declared order.
type properties []property

func (ps properties) MarshalJSONTo(enc *jsontext.Encoder) error {
	if err := enc.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for _, p := range ps {
		if err := enc.WriteToken(jsontext.String(p.name)); err != nil {
			return err
		}
		if err := json.MarshalEncode(enc, p.schema); err != nil {
			return err
		}
	}
	return enc.WriteToken(jsontext.EndObject)
}

func closedObject(ps ...property) *schema {
	s := &schema{Type: "object", Properties: append(properties{}, ps...), Additional: new(false)}
	for _, p := range ps {
		if p.required {
			s.Required = append(s.Required, p.name)
		}
	}
	return s
}

func (s *schema) json() []byte { return must(json.Marshal(s)) }

// document is the schema as a file of its own.
func (s *schema) document() []byte {
	top := *s
	top.Dialect = "https://json-schema.org/draft/2020-12/schema"
	return top.json()
}

// JSONSchema returns a closed JSON Schema (2020-12) that accepts what the node's guard accepts.
func JSONSchema(n *manifest.Node) []byte { return wording(verbatim).node(n).document() }

// wording turns a studio's doc into a description, and builds the schemas that use it.
type wording func(doc string) string

func verbatim(doc string) string { return doc }

func (w wording) node(n *manifest.Node) *schema {
	var s *schema
	switch n.Type {
	case manifest.Enum:
		s = &schema{Type: "string", Enum: n.Values}
	case manifest.ID:
		s = &schema{Type: "string", Pattern: "^" + n.Prefix + "_[0-9]{1,9}$"}
	case manifest.Str:
		s = &schema{Type: "string", MaxLength: &n.MaxLength, Pattern: n.Pattern}
	case manifest.Int:
		s = &schema{Type: "integer", Minimum: &n.Min, Maximum: &n.Max}
	case manifest.Num:
		s = &schema{Type: "number", Minimum: &n.Min, Maximum: &n.Max}
	case manifest.Bool:
		s = &schema{Type: "boolean"}
	case manifest.List:
		s = &schema{Type: "array", MaxItems: &n.MaxItems, Items: w.node(n.Item)}
	case manifest.Ints:
		s = &schema{Type: "array", MaxItems: &n.MaxItems, Items: &schema{Type: "integer", Minimum: &n.Min, Maximum: &n.Max}}
	case manifest.Obj:
		s = w.object(n.Fields)
	default:
		s = w.union(n.Tag, n.Variants)
	}
	s.Description = w(n.Doc)
	return s
}

func (w wording) object(fields []manifest.Field, first ...property) *schema {
	for _, f := range fields {
		first = append(first, property{f.Name, w.node(f.Node), !f.Optional})
	}
	return closedObject(first...)
}

func (w wording) union(tag string, variants []manifest.Variant) *schema {
	s := &schema{Type: "object"}
	for _, v := range variants {
		variant := w.object(v.Fields, property{tag, &schema{Type: "string", Enum: []string{v.Name}}, true})
		variant.Description = w(v.Doc)
		s.AnyOf = append(s.AnyOf, variant)
	}
	return s
}

func (w wording) intents(intents []manifest.Intent) *schema {
	variants := make([]manifest.Variant, len(intents))
	for i, in := range intents {
		variants[i] = manifest.Variant{Name: in.Kind, Doc: in.Doc, Fields: in.Params}
	}
	return w.union("kind", variants)
}
