package manifest

import (
	"regexp"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// value is a JSON value of the manifest that knows its place. A nil value is a member that was left out.
type value struct {
	kind     jsontext.Kind
	text     string
	number   float64
	raw      []byte
	children []*value // members or items, in declared order

	parent   *value
	name     string // as a member
	position int    // as an item
}

// get returns the member with this name, or nil.
func (v *value) get(name string) *value {
	if v.is('{') {
		for _, member := range v.children {
			if member.name == name {
				return member
			}
		}
	}
	return nil
}

// at is get for a problem's path: it also gives a place to a member that is not there.
func (v *value) at(name string) *value { return &value{parent: v, name: name} }

func (v *value) is(kind jsontext.Kind) bool { return v != nil && v.kind == kind }

const wholeFile = "manifest"

var bareName = regexp.MustCompile(`^[A-Za-z_][\w-]{0,63}$`)

func (v *value) path() string {
	if v.parent == nil {
		return wholeFile
	}
	const longest = 2500 // more than any schema within MaxDepth needs
	return clip(string(v.appendPath(nil)), longest)
}

func (v *value) appendPath(path []byte) []byte {
	if v.parent == nil {
		return path
	}
	path = v.parent.appendPath(path)
	switch {
	case v.parent.is('['):
		return append(path, "["+strconv.Itoa(v.position)+"]"...)
	case !bareName.MatchString(v.name):
		return append(path, "["+quote(v.name)+"]"...)
	case len(path) > 0:
		path = append(path, '.')
	}
	return append(path, v.name...)
}

// String shows the value in a problem.
func (v *value) String() string {
	switch v.kind {
	case '{':
		return "an object"
	case '[':
		return "an array"
	case '"':
		return "the string " + quote(v.text)
	default:
		return clip(string(v.raw), maxQuoted)
	}
}

const maxQuoted = 80

// quote makes the studio's text short and safe to print on one line.
func quote(text string) string { return strconv.Quote(clip(text, maxQuoted)) }
