package player

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/a-h/templ"
)

// parts are by their ids in the page.
var parts = map[string]func(*view) templ.Component{
	"roster":      rosterPart,
	"title":       titlePart,
	"control":     controlPart,
	"asking":      askingPart,
	"approvals":   approvalsPart,
	"seats":       seatsPart,
	"steps":       stepsPart,
	"onward":      onwardPart,
	"messages":    messagesPart,
	"details":     detailsPart,
	"connections": connectionsPart,
	"versions":    versionsPart,
	"runs":        runsPart,
}

// part is one as it is now.
type part struct {
	ID     string `json:"id"`
	Digest string `json:"digest"`
	HTML   string `json:"html"`
}

func digest(text string) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(text))) }

func (p *view) draw(id string) (part, error) {
	var out strings.Builder
	err := parts[id](p).Render(p.Context(), &out)
	markup := strings.ToValidUTF8(strings.TrimSpace(out.String()), "\uFFFD")
	return part{id, digest(markup), markup}, err
}

// part places one in a page, with the digest by which the stream will know that the browser has it.
func (p *view) part(id string) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		drawn, err := p.draw(id)
		if err != nil {
			return err
		}
		return partFrame(drawn).Render(ctx, w)
	})
}

// livePath is this tab's stream. The script adds each part's id and digest.
func (p *view) livePath() string {
	return p.Path("live?" + url.Values{"commander": {p.id()}, "tab": {p.tab}, "role": {p.role()}}.Encode())
}
