package watch

import (
	"sync"

	"github.com/seatline/seatline/sdk/go/game/renderer"
)

// Renderer returns the script that draws Tag in the console, with this page's arena.
var Renderer = sync.OnceValues(func() (string, error) { return renderer.Bundle(static, "static/renderer.js") })
