package form

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/manifest"
)

// Values is what a browser would post from a node's form, if it showed this JSON text and nothing was changed.
func Values(n *manifest.Node, name, text string) url.Values {
	var value any
	_ = json.Unmarshal([]byte(text), &value) // then the form is blank
	values := url.Values{}
	fill(values, n, name, value)
	r := reader{posted: values}
	if r.node(n, name, ""); r.parts > maxParts {
		if text == "" {
			text = string(n.Smallest())
		}
		return url.Values{name + jsonSuffix: {text}}
	}
	return values
}

// fill takes any value, since one that was stored may be older than the node.
func fill(into url.Values, n *manifest.Node, name string, value any) {
	members, _ := value.(map[string]any)
	items, _ := value.([]any)
	switch n.Type {
	case manifest.Obj:
		fillFields(into, n.Fields, name, members)
	case manifest.Union:
		for _, v := range n.Variants {
			if members[n.Tag] == v.Name {
				into.Set(name, v.Name)
				fillFields(into, v.Fields, variantName(name, v.Name), members)
			}
		}
	case manifest.List:
		for i, item := range items {
			into.Add(name+rowsSuffix, strconv.Itoa(i))
			fill(into, n.Item, rowName(name, i), item)
		}
	case manifest.Ints:
		numbers := make([]string, len(items))
		for i, item := range items {
			numbers[i] = plain(item)
		}
		into.Set(name, strings.Join(numbers, ", "))
	default:
		into.Set(name, plain(value))
	}
}

func fillFields(into url.Values, fields []manifest.Field, parent string, members map[string]any) {
	for _, f := range fields {
		if value, ok := members[f.Name]; ok {
			into.Set(parent+"."+f.Name+setSuffix, "true")
			fill(into, f.Node, parent+"."+f.Name, value)
		}
	}
}

func plain(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case float64:
		return decimal(value)
	case bool:
		return strconv.FormatBool(value)
	}
	return ""
}
