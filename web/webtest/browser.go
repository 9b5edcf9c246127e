//go:build full

package webtest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

const stepTimeout = 45 * time.Second

// Browser is one tab of a Chromium of its own. Selectors are CSS.
type Browser struct {
	t   testing.TB
	ctx context.Context

	scriptless bool

	mu     sync.Mutex
	errors []string
}

// Open starts the chromium on PATH, for as long as the test runs.
func Open(t testing.TB) *Browser {
	t.Helper()
	path, err := exec.LookPath("chromium")
	require.NoError(t, err, "this test needs chromium on PATH")
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1200, 900), chromedp.WSURLReadTimeout(stepTimeout),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1, EXCLUDE ::1"))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(allocator)
	var listening sync.WaitGroup
	t.Cleanup(func() {
		closeTab()
		stop()
		listening.Wait()
	})
	// The browser lives as long as the context of its first call.
	require.NoError(t, chromedp.Do(ctx))
	b, console := &Browser{t: t, ctx: ctx}, chromedp.Console(ctx)
	listening.Go(func() {
		for message, err := range console {
			if err != nil {
				return
			}
			b.note(message)
		}
	})
	return b
}

func (b *Browser) note(message chromedp.ConsoleMessage) {
	b.mu.Lock()
	defer b.mu.Unlock()
	// A page may mean to answer with an error's status.
	if (message.IsException() || message.Type == chromedp.ConsoleError) && !strings.Contains(message.Text, "the server responded with a status") {
		b.errors = append(b.errors, message.Text)
	}
}

// Errors are those in the console so far, such as exceptions and breaches of the CSP.
func (b *Browser) Errors() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.errors
}

// Run returns what any action does.
func Run[T any](b *Browser, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, stepTimeout)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	require.NoError(b.t, err)
	return result
}

// Eval returns the value of an expression in the page.
func Eval[T any](b *Browser, expression string) T {
	b.t.Helper()
	return Run(b, chromedp.Evaluate[T](expression))
}

// Call sends any command of the DevTools protocol.
func Call[P, R any](b *Browser, command cdp.Command[P, R], params P) R {
	b.t.Helper()
	return Run(b, func(ctx context.Context, _ *chromedp.Target) (R, error) { return chromedp.Call(ctx, command, params) })
}

// Load does something that leads to another page, waits for that page, and returns its status.
func (b *Browser) Load(step chromedp.Action[chromedp.Void]) int {
	b.t.Helper()
	return Run(b, func(ctx context.Context, _ *chromedp.Target) (int, error) {
		response, err := chromedp.RunResponse(ctx, step)
		if err != nil {
			return 0, err
		}
		return int(response.Status), nil
	})
}

// Go opens a URL, and returns the status of the page that it ends at.
func (b *Browser) Go(url string) int {
	b.t.Helper()
	return b.Load(chromedp.Navigate(url))
}

// Follow clicks a link or a form's button, and returns the status of the next page.
func (b *Browser) Follow(selector string) int {
	b.t.Helper()
	return b.Load(b.click(selector))
}

// Click is for what stays on the page.
func (b *Browser) Click(selector string) {
	b.t.Helper()
	Run(b, b.click(selector))
}

// Mouse clicks the middle of an element with the pointer, for a control that cares where.
func (b *Browser) Mouse(selector string) {
	b.t.Helper()
	Run(b, chromedp.Click(chromedp.CSS(selector)))
}

// click finds the element and clicks it in one step of the page, so a live region that moves or replaces it cannot make it miss.
// A page without scripts keeps still, so it gets the real pointer.
func (b *Browser) click(selector string) chromedp.Action[chromedp.Void] {
	if b.scriptless {
		return chromedp.Click(chromedp.CSS(selector))
	}
	params := runtime.EvaluateParams{UserGesture: new(true), Expression: fmt.Sprintf(`((target) => {
		if (!target?.checkVisibility({ visibilityProperty: true }) || target.disabled) return "";
		target.focus();
		target.click();
	})(document.querySelector(%q))`, selector)}
	return func(ctx context.Context, _ *chromedp.Target) (none chromedp.Void, _ error) {
		for {
			switch answer, err := chromedp.Call(ctx, runtime.Evaluate, params); {
			case err != nil:
				return none, fmt.Errorf("clicking %s: %w", selector, err)
			case answer.ExceptionDetails != nil:
				return none, fmt.Errorf("clicking %s: %s", selector, answer.ExceptionDetails.Text)
			case answer.Result.Type == "undefined":
				return none, nil
			}
			time.Sleep(20 * time.Millisecond)
		}
	}
}

// Type replaces what a field holds.
func (b *Browser) Type(selector, text string) {
	b.t.Helper()
	Run(b, chromedp.Focus(chromedp.CSS(selector)))
	Eval[bool](b, `document.activeElement.value = "", true`)
	Run(b, chromedp.KeyEvent(text))
}

// WaitFor returns once an element is visible.
func (b *Browser) WaitFor(selector string) {
	b.t.Helper()
	Run(b, chromedp.WaitVisible(chromedp.CSS(selector)))
}

// Text waits for an element, and returns what it shows.
func (b *Browser) Text(selector string) string {
	b.t.Helper()
	return Run(b, chromedp.Text(chromedp.CSS(selector)))
}

// URL is the page's.
func (b *Browser) URL() string {
	b.t.Helper()
	return Run(b, chromedp.Location())
}

// WithoutScripts stops pages from running their own.
func (b *Browser) WithoutScripts() {
	b.t.Helper()
	b.scriptless = true
	Call(b, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
}

// Screen is a size, and light or dark mode.
type Screen struct {
	Width, Height int64
	Scheme        string
}

// A laptop and a phone.
var (
	Wide   = Screen{1200, 900, "light"}
	Narrow = Screen{375, 720, "dark"}
)

// Shot fails if the page scrolls sideways on a screen, which it stays on. If SEATLINE_SHOTS names
// a folder, it also saves the whole page there as NAME.png.
func (b *Browser) Shot(name string, s Screen) {
	b.t.Helper()
	Run(b, chromedp.EmulateViewport(s.Width, s.Height))
	Call(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: s.Scheme}}})
	require.LessOrEqual(b.t, Eval[int64](b, "scrollTo(0, 0), document.documentElement.scrollWidth"), s.Width, "%s scrolls sideways", name)
	if dir := os.Getenv("SEATLINE_SHOTS"); dir != "" {
		require.NoError(b.t, os.WriteFile(filepath.Join(dir, name+".png"), Run(b, chromedp.FullScreenshot(100)), 0o600))
	}
}
