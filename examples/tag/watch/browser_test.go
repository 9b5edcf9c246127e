//go:build full

package watch_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/examples/tag/watch"
)

func TestScriptsPassTheTypeChecker(t *testing.T) {
	tsc := filepath.Join("..", "..", "..", "tools", "node_modules", ".bin", "tsc")
	require.FileExists(t, tsc, "run npm ci in tools/")
	out, err := exec.Command(tsc, "--strict", "--checkJs", "--noEmit", "--target", "es2022", "static/watch.js").CombinedOutput()
	assert.NoError(t, err, "%s", out)
}

func TestThePageInABrowser(t *testing.T) {
	const name = `<img src=x onerror="document.title='owned'">`
	scene := func(tick int, driver string) watch.Scene {
		rows := []string{".....", "..#..", "....."}
		return watch.Scene{Tick: tick, Ticks: 1200, TickRate: 20, SwapIn: 100, Walls: rows, Sides: []watch.Side{
			{Team: "red", Name: name, Controller: "agent", Driver: driver, Readiness: "absent", Score: tick / 100, Sight: rows},
			{Team: "blue", Name: "hard bot", Controller: "bot", Driver: "bot", X: 4, Y: 2, It: true, Sight: rows},
		}}
	}
	page, url := serve(t)
	page.Show(scene(0, "bot"))
	tab := openTab(t, url)
	tab.await(`text("notice-title") === "Waiting for the agent" && !el("notice").hidden`)

	page.Record(watch.Result{Disposition: "final", Names: [2]string{name, "hard bot"}, Scores: [2]int{3, 9}})
	page.Show(scene(700, "policy"))
	tab.await(`el("notice").hidden`)
	assert.Equal(t, []any{name, "AI agent's policy", "7", "0:25", "IT", name + " 3 – 9 hard botblue won"},
		tab.await(`["red-name", "red-driver", "red-score", "clock", "blue-part", "results"].map(text)`))
	assert.Equal(t, []any{0.0}, tab.await(`[document.images.length]`))
	// Just above the middle of red's cell, clear of its eyes.
	tab.await(`el("arena").getContext("2d").getImageData(el("arena").width / 10, el("arena").height / 8, 1, 1).data.join() === "255,107,107,255"`)

	tab.call("Emulation.setDeviceMetricsOverride", map[string]any{"width": 340, "height": 700, "deviceScaleFactor": 1, "mobile": false})
	assert.Equal(t, []any{true}, tab.await(`innerWidth === 340 && [document.documentElement.scrollWidth <= 340]`))

	page.Close()
	tab.await(`text("notice-title") === "The game is not answering"`)
	assert.Empty(t, tab.complaints)
}

// tab drives headless Chromium over its DevTools pipe.
type tab struct {
	t          *testing.T
	to         *os.File
	from       *bufio.Reader
	session    string
	calls      int
	complaints []string // exceptions and CSP violations
}

func openTab(t *testing.T, url string) *tab {
	commands, to, err := os.Pipe()
	require.NoError(t, err)
	from, replies, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, from.SetDeadline(time.Now().Add(2*time.Minute)))

	browser := exec.Command("chromium", "--headless", "--remote-debugging-pipe", "--user-data-dir="+t.TempDir(),
		"--disable-background-networking", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	if os.Geteuid() == 0 {
		browser.Args = append(browser.Args, "--no-sandbox")
	}
	browser.ExtraFiles = []*os.File{commands, replies}
	require.NoError(t, browser.Start())
	commands.Close()
	replies.Close()
	b := &tab{t: t, to: to, from: bufio.NewReader(from)}
	t.Cleanup(func() {
		to.Close() // Chromium exits when its pipe closes
		assert.NoError(t, browser.Wait())
		from.Close()
	})

	target := b.call("Target.createTarget", map[string]any{"url": "about:blank"})["targetId"]
	b.session = b.call("Target.attachToTarget", map[string]any{"targetId": target, "flatten": true})["sessionId"].(string)
	b.call("Runtime.enable", nil)
	b.call("Log.enable", nil)
	b.call("Page.navigate", map[string]any{"url": url})
	return b
}

func (b *tab) call(method string, params map[string]any) map[string]any {
	b.calls++
	request := map[string]any{"id": b.calls, "method": method, "params": params}
	if b.session != "" {
		request["sessionId"] = b.session
	}
	require.NoError(b.t, json.MarshalWrite(b.to, request))
	_, err := b.to.Write([]byte{0})
	require.NoError(b.t, err)
	for {
		text, err := b.from.ReadBytes(0)
		require.NoError(b.t, err, "%s %v", method, params)
		var reply struct {
			ID     int            `json:"id"`
			Method string         `json:"method"`
			Result map[string]any `json:"result"`
			Error  any            `json:"error"`
		}
		require.NoError(b.t, json.Unmarshal(text[:len(text)-1], &reply))
		if reply.Method == "Runtime.exceptionThrown" || reply.Method == "Log.entryAdded" {
			b.complaints = append(b.complaints, string(text))
		}
		if reply.ID == b.calls {
			require.Nil(b.t, reply.Error, method)
			return reply.Result
		}
	}
}

// await returns the value of an expression, once that is truthy.
func (b *tab) await(expression string) any {
	result := b.call("Runtime.evaluate", map[string]any{"awaitPromise": true, "returnByValue": true, "expression": fmt.Sprintf(`(async () => {
		const el = (id) => document.getElementById(id), text = (id) => el(id)?.textContent;
		for (;; await new Promise(requestAnimationFrame)) { const value = %s; if (value) return value; }
	})()`, expression)})
	require.Nil(b.t, result["exceptionDetails"])
	return result["result"].(map[string]any)["value"]
}
