//go:build full

package viewer_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"

	"github.com/stretchr/testify/assert"

	"github.com/seatline/seatline/web/webtest"
)

// probing tries each way out towards the test's own server, and reports by throwing.
const probing = `
const refused = (attempt) => { try { attempt(); return false } catch { return true } };
const settled = (target) => new Promise((done) => { target.onload = target.onerror = target.onopen = done });
const add = (tag, fields) => document.body.appendChild(Object.assign(document.createElement(tag), fields));
let nested = false;
addEventListener("message", ({ data }) => { nested ||= data === "nested" });
async function render(scene) {
  const report = {
    tick: scene.tick, origin, cookie: refused(() => document.cookie), storage: refused(() => localStorage.length), page: refused(() => parent.document.title),
    navigate: refused(() => { top.location = "SERVER/top" }), popup: !open("SERVER/popup"), webrtc: typeof RTCPeerConnection,
    fetch: await fetch("SERVER/fetch", { mode: "no-cors" }).then(() => false, () => true),
  };
  navigator.sendBeacon("SERVER/beacon");
  add("form", { action: "SERVER/form" }).submit();
  await Promise.all([
    add("img", { src: "SERVER/img" }), add("script", { src: "SERVER/script" }), add("link", { rel: "stylesheet", href: "SERVER/css" }),
    add("iframe", { src: "SERVER/frame" }), add("iframe", { srcdoc: "<script>parent.postMessage('nested', '*')</script><!--" }),
    new WebSocket("SERVER/socket".replace("http", "ws")),
  ].map(settled));
  throw JSON.stringify({ ...report, nested });
}`

func (o operator) containRenderers(match string) {
	var requests atomic.Int32
	outside := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		fmt.Fprint(w, "outside")
	}))
	defer outside.Close()
	page := o.c.URL(match + "/replay?tick=2")
	fails := func(script, message string) {
		o.t.Helper()
		setRenderer(o.t, o.c, strings.ReplaceAll(script, "SERVER", outside.URL))
		o.Go(page)
		o.reads("#renderer-error", "The renderer")
		assert.Contains(o.t, o.Text("#renderer-error"), message)
		o.reads("#tree", "scores")
		assert.Equal(o.t, page, o.URL())
		assert.Zero(o.t, webtest.Eval[int](o.Browser, "frames.length"))
	}
	fails(probing, `{"tick":2,"origin":"null","cookie":true,"storage":true,"page":true,"navigate":true,"popup":true,"webrtc":"undefined","fetch":true,"nested":false}`)
	fails(`function render() { location = "SERVER/self" }`, "tried to leave its frame")
	fails("function render() {\r\n  throw new Error('"+marked+"')\r\n}", marked+" (line 2)")
	fails("function render( {", "SyntaxError")
	fails("function draw() {}", "render is not defined")

	setRenderer(o.t, o.c, `function render() {}`)
	assert.Equal(o.t, http.StatusNotFound, o.Go(o.c.URL(match+"/renderer")), "it is never a page of its own")
	assert.Zero(o.t, requests.Load())
	o.Go(outside.URL)
	assert.Positive(o.t, requests.Load(), "the browser can reach the server, so the count above could have risen")
}
