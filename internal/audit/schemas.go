package audit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/manifest/pattern"
	"github.com/seatline/seatline/internal/surface"
)

// schema is a JSON Schema as the validator and the maker of values see it.
type schema struct {
	*jsonschema.Schema
	shape *shape
}

// compile loads nothing: a reference to a file or a URL is an error.
func compile(document []byte) (*jsonschema.Compiler, error) {
	decoded, err := jsonschema.UnmarshalJSON(bytes.NewReader(document))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	compiler.UseRegexpEngine(compilePattern)
	return compiler, compiler.AddResource("urn:schema", decoded)
}

func newSchema(document []byte) (*schema, error) {
	s := &schema{}
	compiler, err := compile(document)
	if err == nil {
		s.Schema, err = compiler.Compile("urn:schema")
	}
	if err == nil {
		err = json.Unmarshal(document, &s.shape)
	}
	return s, err
}

// compilePattern is Go's, but for the patterns that it reads otherwise than ECMAScript does, or not at all.
func compilePattern(source string) (jsonschema.Regexp, error) {
	if re, err := regexp.Compile(source); err == nil && !strings.Contains(strings.ToLower(source), `\s`) {
		return re, nil
	}
	p, _, err := pattern.Compile(source, longestString)
	if err != nil {
		return nil, err
	}
	return ecmaPattern{p, source}, nil
}

type ecmaPattern struct {
	*pattern.Pattern
	source string
}

func (p ecmaPattern) MatchString(s string) bool { return p.Match([]byte(s)) }
func (p ecmaPattern) String() string            { return p.source }

// violation says where a value leaves a schema, without quoting it. It is empty if the value fits.
func violation(s *jsonschema.Schema, value []byte) string {
	decoded, err := jsonschema.UnmarshalJSON(bytes.NewReader(value))
	if err != nil {
		return "it is not JSON"
	}
	fault, failed := errors.AsType[*jsonschema.ValidationError](s.Validate(decoded))
	if !failed {
		return ""
	}
	fault = deepest(fault)
	return fmt.Sprintf("/%s fails %q", strings.Join(fault.InstanceLocation, "/"), strings.Join(fault.ErrorKind.KeywordPath(), "/"))
}

func deepest(fault *jsonschema.ValidationError) *jsonschema.ValidationError {
	best := fault
	for i, cause := range fault.Causes {
		if cause = deepest(cause); i == 0 || len(cause.InstanceLocation) > len(best.InstanceLocation) {
			best = cause
		}
	}
	return best
}

// readSchemas takes the schemas that agents are given. The two that they are not given follow from the manifest.
func (a *audit) readSchemas(ctx context.Context) (err error) {
	m, documents := a.manifest, map[string]string{}
	for name, declared := range map[string]bool{
		"intent": true, "observation": true, "event": true, "report": true, "directive": true, "match-data": m.MatchData != nil, "limits": m.Limits != nil,
	} {
		if !declared {
			continue
		}
		if documents[name], err = a.resource(ctx, "skill://"+m.ID+"-reference/schema/"+name+".json"); err != nil {
			return fmt.Errorf("schema/%s: %w", name, err)
		}
	}
	derived := map[string]*manifest.Node{"lobby": m.Lobby}
	if m.Control.Chat != nil {
		derived["ping"] = m.Control.Chat.Ping
	}
	for name, node := range derived {
		if node != nil {
			documents[name] = string(surface.JSONSchema(node))
		}
	}
	var picked object
	if json.Unmarshal([]byte(documents["observation"]), &picked) == nil {
		delete(picked, "required")
		documents["picked observation"] = string(encode(picked))
	}
	a.schemas = map[string]*schema{}
	for name, document := range documents {
		if a.schemas[name], err = newSchema([]byte(document)); err != nil {
			return fmt.Errorf("schema/%s: %w", name, err)
		}
	}
	return nil
}

// encode is for values that came as JSON, or were made here.
func encode(value any) []byte {
	text, _ := json.Marshal(value, json.Deterministic(true))
	return text
}
