package wat

import (
	"errors"
	"strings"
)

// expr is an atom, or a list whose first atom is its head.
type expr struct {
	atom string
	list bool
	args []expr
}

func (e expr) is(head string) bool { return e.list && e.atom == head }

var spaced = strings.NewReplacer("(", " ( ", ")", " ) ")

func parse(src string) ([]expr, error) {
	open := []expr{{atom: "module"}}
	for line := range strings.Lines(src) {
		code, _, _ := strings.Cut(line, ";;")
		for token := range strings.FieldsSeq(spaced.Replace(code)) {
			top := &open[len(open)-1]
			switch {
			case token == "(":
				open = append(open, expr{list: true})
			case token == ")" && len(open) == 1:
				return nil, errors.New("unmatched )")
			case token == ")":
				open = open[:len(open)-1]
				parent := &open[len(open)-1]
				parent.args = append(parent.args, *top)
			case top.atom == "":
				top.atom = token
			default:
				top.args = append(top.args, expr{atom: token})
			}
		}
	}
	if len(open) > 1 {
		return nil, errors.New("unmatched (")
	}
	return open[0].args, nil
}

// cutName takes a leading $name off args.
func cutName(args []expr) (string, []expr) {
	if len(args) > 0 && !args[0].list && strings.HasPrefix(args[0].atom, "$") {
		return args[0].atom, args[1:]
	}
	return "", args
}
