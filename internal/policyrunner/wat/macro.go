package wat

import (
	"errors"
	"fmt"
	"slices"
)

type macro struct {
	params []string
	body   []expr
}

// expandMacros takes the macro definitions out of items and expands their uses in the rest.
func expandMacros(items []expr) ([]expr, error) {
	macros := map[string]macro{}
	var rest []expr
	for _, item := range items {
		if !item.is("macro") {
			rest = append(rest, item)
			continue
		}
		if len(item.args) < 2 || !item.args[1].list {
			return nil, errors.New("a macro needs a name and a list of parameters")
		}
		m := macro{body: item.args[2:]}
		if params := item.args[1]; params.atom != "" {
			m.params = append(m.params, params.atom)
			for _, p := range params.args {
				m.params = append(m.params, p.atom)
			}
		}
		macros[item.args[0].atom] = m
	}
	return expand(rest, macros)
}

func expand(list []expr, macros map[string]macro) (out []expr, err error) {
	for _, e := range list {
		m, ok := macros[e.atom]
		switch {
		case !e.list || !ok:
			if e.args, err = expand(e.args, macros); err != nil {
				return nil, err
			}
			out = append(out, e)
		case len(e.args) != len(m.params):
			return nil, fmt.Errorf("%s takes %d arguments", e.atom, len(m.params))
		default:
			body, err := expand(m.substitute(m.body, e.args), macros)
			if err != nil {
				return nil, err
			}
			out = append(out, body...)
		}
	}
	return out, nil
}

// substitute also replaces the head of a list, so that an instruction's name can be an argument.
func (m macro) substitute(body, args []expr) []expr {
	out := slices.Clone(body)
	for i := range out {
		e := &out[i]
		e.args = m.substitute(e.args, args)
		if p := slices.Index(m.params, e.atom); p >= 0 && e.list {
			e.atom = args[p].atom
		} else if p >= 0 {
			*e = args[p]
		}
	}
	return out
}
