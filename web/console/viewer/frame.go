package viewer

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/web/console"
)

//go:embed assets/host.js
var host string

// frameDocument's policy narrows the header's to these two scripts. Then no frame that the renderer makes can run
// its code without the first line, which takes away the one kind of connection that no policy covers.
const (
	frameDocument = `<!DOCTYPE html><html lang="en"><meta charset="utf-8"><meta name="color-scheme" content="light dark">` +
		`<meta http-equiv="Content-Security-Policy" content="script-src '%s' '%s'"><title>Renderer</title>` +
		`<style>html { scrollbar-width: none } body { margin: 0; font: 14px/1.5 system-ui, sans-serif } #root { display: flow-root }</style>` +
		`<div id="root"></div><script data-lines="%d">%s</script><script>%s</script></html>`
	beforeScript = `delete this.RTCPeerConnection; delete this.webkitRTCPeerConnection; (() => { `
	afterScript  = "\n;globalThis.render = render; })();"
)

var (
	// An HTML parser reads a script's line ends as these, and its hash must be of what is read.
	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	// These would end the script's element, or keep it from ending. They can stand in strings, patterns and comments, where \x3C is <.
	markup = regexp.MustCompile(`(?i)<(/script|!--)`)
)

func (w viewer) frame(v *console.Visit) error {
	// As a whole page, a renderer could pass for the console and navigate away with what is typed. Scripts send no such header.
	if dest := v.R.Header.Get("Sec-Fetch-Dest"); dest != "iframe" && dest != "" {
		return fault.New(fault.NotFound, "a renderer is shown only inside a match's View and Replay tabs")
	}
	if _, err := w.open(v); err != nil {
		return err
	}
	script, err := w.scrubs.Lobby.Tenants.Renderer(v.Context(), v.Tenant, v.Game.ID)
	if err != nil {
		return err
	} else if script == "" {
		return fault.New(fault.NotFound, "this game has no renderer")
	}
	ours, theirs := lineEnds.Replace(host), beforeScript+markup.ReplaceAllString(lineEnds.Replace(script), `\x3C$1`)+afterScript
	v.W.Header().Set("X-DNS-Prefetch-Control", "off")
	return v.Sandboxed(fmt.Appendf(nil, frameDocument, hashSource(ours), hashSource(theirs), strings.Count(ours, "\n"), ours, theirs))
}

func hashSource(script string) string {
	sum := sha256.Sum256([]byte(script))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
