package surface

import "github.com/seatline/seatline/internal/manifest"

// Surface is all that an agent can read about one manifest version. It never changes, so any number of
// goroutines may share it; they must not write to its slices.
type Surface struct {
	Manifest *manifest.Manifest
	// Hash is the surfaceHash and PolicyHash the policyHash, both in bare hex.
	Hash, PolicyHash string
	// Instructions are the MCP server's instructions.
	Instructions string
	Tools        []Tool
	Skills       []Skill

	catalog *catalog
}

// New derives a manifest's surface, in time and memory that grow with the manifest's size.
func New(m *manifest.Manifest) *Surface {
	g := newGame(m)
	s := &Surface{
		Manifest:     m,
		PolicyHash:   policyHash(m),
		Instructions: g.render("instructions.md"),
		Tools:        tools(g),
		catalog:      newCatalog(g),
	}
	s.Skills = skills(g, s.catalog)
	s.Hash = s.surfaceHash()
	return s
}
