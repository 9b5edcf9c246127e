package webtest

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// Document is parsed HTML.
type Document struct {
	Source string
	root   *html.Node
}

// Parse reads any text, as a browser does.
func Parse(source string) Document {
	root, _ := html.Parse(strings.NewReader(source)) // only the reader could fail
	return Document{source, root}
}

func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func flagged(n *html.Node, name string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
}

func (d Document) find(id string) *html.Node {
	for n := range d.root.Descendants() {
		if n.Type == html.ElementNode && attribute(n, "id") == id {
			return n
		}
	}
	return nil
}

// Has reports whether an element has this id.
func (d Document) Has(id string) bool { return d.find(id) != nil }

// Count is the number of elements with this tag.
func (d Document) Count(tag string) (count int) {
	for n := range d.root.Descendants() {
		if n.Type == html.ElementNode && n.Data == tag {
			count++
		}
	}
	return count
}

// Text is that of the element with this id, or of the whole document for "", with single spaces.
func (d Document) Text(id string) string {
	if n := d.find(id); n != nil {
		return strings.Join(strings.Fields(text(n)), " ")
	}
	return ""
}

func text(of *html.Node) string {
	var all strings.Builder
	for n := range of.Descendants() {
		if n.Type == html.TextNode && n.Parent.Data != "style" {
			all.WriteString(n.Data)
		}
	}
	return all.String()
}

// Values are what a browser would post from the fields as they stand.
func (d Document) Values() url.Values {
	values := url.Values{}
	for n := range d.root.Descendants() {
		switch kind := attribute(n, "type"); {
		case n.Type != html.ElementNode:
		case n.Data == "input" && (kind != "radio" && kind != "checkbox" || flagged(n, "checked")):
			values.Add(attribute(n, "name"), attribute(n, "value"))
		case n.Data == "textarea":
			values.Add(attribute(n, "name"), strings.ReplaceAll(text(n), "\n", "\r\n"))
		case n.Data == "option" && (n.PrevSibling == nil || flagged(n, "selected")):
			values.Set(attribute(n.Parent, "name"), attribute(n, "value"))
		}
	}
	return values
}
