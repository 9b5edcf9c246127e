package bundle

import (
	"strings"
	"unicode/utf8"

	"github.com/evanw/esbuild/pkg/api"
)

// Problem is why modules do not bundle. Line and Column count from 1, in characters, and are 0 without a File.
type Problem struct {
	// Forbidden marks an import of a kind that is never allowed.
	Forbidden     bool
	Message, File string
	Line, Column  int
}

// forbidden is an import that is never allowed.
type forbidden string

func (f forbidden) Error() string { return string(f) }

const errDynamic forbidden = "import() and require() are not allowed: write an import statement"

func explain(m api.Message) *Problem {
	if p, ok := m.Detail.(*Problem); ok {
		return p
	}
	p := &Problem{Message: strings.ReplaceAll(m.Text, `"`+namespace+":", `"`)}
	_, p.Forbidden = m.Detail.(forbidden)
	if _, dynamic := dynamicImports[m.ID]; dynamic {
		p.Forbidden, p.Message = true, string(errDynamic)
	}
	if at := m.Location; at != nil && at.File != Glue {
		p.File, p.Line = strings.TrimPrefix(at.File, namespace+":"), at.Line
		p.Column = 1 + utf8.RuneCountInString(at.LineText[:min(at.Column, len(at.LineText))])
	}
	return p
}

// FileOf gives the module that one of a source map's sources stands for, or "" if it is not the author's.
func FileOf(source string) string {
	if name, ok := strings.CutPrefix(source, namespace+":"); ok && ValidName(name) {
		return name
	}
	return ""
}
