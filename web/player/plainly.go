package player

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/web/form"
)

// plainly words a mandate, a ping or a report: {"maxAdd":7} is "Max add: 7". Other text stays as it is.
func plainly(text string) string {
	if !jsontext.Value(text).IsValid() {
		return visible(text)
	}
	return visible(wordValue(jsontext.NewDecoder(strings.NewReader(text)), true))
}

func wordValue(valid *jsontext.Decoder, outermost bool) string {
	token, _ := valid.ReadToken()
	kind := token.Kind()
	switch kind {
	case 't':
		return "yes"
	case 'f':
		return "no"
	case '{', '[':
	default:
		return token.String()
	}
	var members []string
	for valid.PeekKind() != '}' && valid.PeekKind() != ']' {
		member := wordValue(valid, false)
		if kind == '{' {
			member = form.Words(member) + ": " + wordValue(valid, false)
		}
		members = append(members, member)
	}
	_, _ = valid.ReadToken()
	if outermost {
		return strings.Join(members, ", ")
	}
	return "(" + strings.Join(members, ", ") + ")"
}
