package main

import (
	"context"
	"io"
	"os"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress draws the ticks of the run under way. Notifications come on a goroutine of their own, and may come late.
type progress struct {
	terminal io.Writer // nil when there is none

	mu  sync.Mutex
	bar *progressbar.ProgressBar
}

func newProgress(out io.Writer) *progress {
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return &progress{terminal: out}
	}
	return &progress{}
}

func (p *progress) start(title string, ticks int64) {
	if p.terminal == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	// No forecast: a match may end long before its last allowed tick.
	p.bar = progressbar.NewOptions64(ticks, progressbar.OptionSetWriter(p.terminal), progressbar.OptionSetDescription(title),
		progressbar.OptionShowCount(), progressbar.OptionSetPredictTime(false), progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionClearOnFinish())
}

func (p *progress) notified(_ context.Context, req *mcp.ProgressNotificationClientRequest) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != nil {
		_ = p.bar.Set64(int64(req.Params.Progress)) // a bar that cannot be drawn is no reason to stop
	}
}

func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != nil {
		_ = p.bar.Finish()
		p.bar = nil
	}
}
