package agentapi

import (
	stdjson "encoding/json"
	"regexp"

	"go.yaml.in/yaml/v3"
)

const maxFrontMatterBytes = 16 << 10

var frontMatterBlock = regexp.MustCompile(`^\x{feff}?---[ \t]*\r?\n((?s:.*?)\n)---[ \t]*(?:\r?\n|$)`)

// frontMatter returns a SKILL.md's front matter, or nil unless it is YAML that JSON can hold, with a name and a description.
func frontMatter(text string) (fields map[string]any) {
	block := frontMatterBlock.FindStringSubmatch(text)
	var root yaml.Node
	if block == nil || len(block[1]) > maxFrontMatterBytes || yaml.Unmarshal([]byte(block[1]), &root) != nil || !plain(&root) || root.Decode(&fields) != nil {
		return nil
	}
	name, _ := fields["name"].(string)
	description, _ := fields["description"].(string)
	if _, err := stdjson.Marshal(fields); err != nil || name == "" || description == "" {
		return nil
	}
	return fields
}

// plain keeps dates as they were written, and refuses aliases, which can make a little text very large.
func plain(node *yaml.Node) bool {
	if node.Tag == "!!timestamp" {
		node.Tag = "!!str"
	}
	for _, child := range node.Content {
		if !plain(child) {
			return false
		}
	}
	return node.Kind != yaml.AliasNode
}
