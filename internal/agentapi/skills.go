package agentapi

import (
	"context"
	"net/url"
	"path"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/seatline/seatline/internal/surface"
)

const skillsExtension = "io.modelcontextprotocol/skills"

type skillEntry struct {
	URI         string         `json:"uri"`
	Frontmatter map[string]any `json:"frontmatter"`
	Resources   []skillFile    `json:"resources"`
}

type skillFile struct {
	URI    string `json:"uri"`
	Digest string `json:"digest"`
	Size   int    `json:"size"`
}

type skillsRequest struct {
	mcp.ParamsBase
	URI    string `json:"uri"`
	Cursor string `json:"cursor"`
}

// skillsResult answers skills/list and skills/get. The built-in skills keep the list from being empty.
type skillsResult struct {
	mcp.ResultBase
	mcp.Cacheable
	ResultType string       `json:"resultType"`
	Skills     []skillEntry `json:"skills,omitzero"`
	Skill      skillEntry   `json:"skill,omitzero"`
}

var errInvalidParams = &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams}

// addSkills serves every file as a resource, and describes the skills as the extension has it.
func addSkills(server *mcp.Server, skills []surface.Skill) {
	var entries []skillEntry
	for _, skill := range skills {
		var entry skillEntry
		for _, file := range skill.Files {
			uri := url.URL{Scheme: "skill", Host: skill.Name, Path: "/" + file.Path}
			resource := &mcp.Resource{URI: uri.String(), Name: skill.Name + uri.Path, MIMEType: mediaType(file.Path), Size: int64(len(file.Text))}
			if file.Path == "SKILL.md" {
				entry.URI, entry.Frontmatter = resource.URI, frontMatter(file.Text)
				resource.Name, resource.Description = skill.Name, skill.Description
				if own, ok := entry.Frontmatter["description"].(string); ok {
					resource.Description = own
				}
			}
			entry.Resources = append(entry.Resources, skillFile{resource.URI, file.Digest, len(file.Text)})
			server.AddResource(resource, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
				return textResource(file.Text), nil
			})
		}
		// A host would refuse a skill whose front matter it cannot compare with ours.
		if entry.Frontmatter != nil {
			entries = append(entries, entry)
		}
	}

	answer := func(method string, fill func(*skillsRequest, *skillsResult) bool) {
		// It fails only for the name of a standard method.
		_ = mcp.AddReceivingCustomMethod(server, method, func(_ context.Context, _ *mcp.ServerSession, req *skillsRequest) (*skillsResult, error) {
			if req == nil {
				req = &skillsRequest{}
			}
			result := &skillsResult{ResultType: "complete", Cacheable: mcp.Cacheable{CacheScope: private}}
			if !fill(req, result) {
				return nil, errInvalidParams
			}
			return result, nil
		})
	}
	answer("skills/list", func(req *skillsRequest, result *skillsResult) bool {
		result.Skills = entries
		return req.Cursor == ""
	})
	answer("skills/get", func(req *skillsRequest, result *skillsResult) bool {
		i := slices.IndexFunc(entries, func(entry skillEntry) bool { return entry.URI == req.URI })
		if i >= 0 {
			result.Skill = entries[i]
		}
		return i >= 0
	})
}

func textResource(text string) *mcp.ReadResourceResult {
	contents := &mcp.ResourceContents{Text: text}
	if text == "" {
		contents.Blob = []byte{} // the SDK would leave out an empty text, and contents need one or the other
	}
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{contents}}
}

// mediaType does not ask package mime, whose answers differ between machines.
func mediaType(name string) string {
	switch path.Ext(name) {
	case ".md":
		return "text/markdown"
	case ".json":
		return "application/json"
	case ".js":
		return "text/javascript"
	}
	return "text/plain"
}
