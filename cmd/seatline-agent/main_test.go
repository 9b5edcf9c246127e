package main

import (
	"context"
	"crypto/rand"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/runner"
	"github.com/seatline/seatline/internal/service/servicetest"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

const key = "sk-test-4f9a1c"

// answer is one response of a provider.
type answer func(http.ResponseWriter)

func status(code int, body string, header ...string) answer {
	return func(w http.ResponseWriter) {
		w.Header().Set("Content-Type", "application/json")
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(code)
		_, _ = io.WriteString(w, body)
	}
}

// stream sends each event's data, under its type if it has one.
func stream(events ...string) answer {
	var text strings.Builder
	for _, event := range events {
		if kind, ok := decode(event).Get("type").(string); ok {
			text.WriteString("event: " + kind + "\n")
		}
		text.WriteString("data: " + event + "\n\n")
	}
	return status(http.StatusOK, text.String(), "Content-Type", "text/event-stream")
}

// dropped loses the connection after an answer's last byte.
func dropped(begin answer) answer {
	return func(w http.ResponseWriter) {
		begin(w)
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	}
}

func decode(text string) servicetest.Result {
	result := servicetest.Result{Text: text}
	_ = json.Unmarshal([]byte(text), &result.Value) // [DONE] is no JSON
	return result
}

// outcome is what a run of the command did.
type outcome struct {
	runner.Summary
	err      error
	output   string
	slept    []time.Duration
	requests []servicetest.Result
	headers  []http.Header
}

// command runs seatline-agent with only this environment. It notes the delays of retries, and skips them.
func command(t *testing.T, env map[string]string, args ...string) (o outcome) {
	var stdout, stderr strings.Builder
	ctx, cancel := context.WithTimeout(t.Context(), 3*servicetest.Patience)
	defer cancel()
	parsed, err := parser(ctx, process{stdout: &stdout, stderr: &stderr, getenv: func(name string) string { return env[name] }, sleep: func(_ context.Context, d time.Duration) {
		o.slept = append(o.slept, d)
	}}).Parse(args)
	if o.err = err; err == nil {
		o.err = parsed.Run()
	}
	if o.output = stderr.String() + stdout.String(); o.err != nil {
		o.output += o.err.Error()
	}
	t.Log(o.output)
	assert.NotContains(t, o.output, key)
	if lines := strings.Split(strings.TrimSpace(stdout.String()), "\n"); strings.HasPrefix(lines[0], "{") {
		require.NoError(t, json.Unmarshal([]byte(lines[len(lines)-1]), &o.Summary))
	}
	return o
}

// bench is a service, and a home for profiles.
type bench struct {
	*servicetest.Studio
	url string
}

func newBench(t *testing.T) bench {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	t.Cleanup(http.DefaultClient.CloseIdleConnections)
	service := servicetest.Start(t)
	return bench{service.Studio("acme"), service.API.URL}
}

// author has a new commander author with a provider that gives these answers, and then repeats the last.
func (b bench) author(t *testing.T, provider, apiKey string, answers ...answer) outcome {
	var mu sync.Mutex
	var requests []servicetest.Result
	var headers []http.Header
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, map[string]string{"anthropic": "/v1/messages", "openai": "/chat/completions"}[provider], r.URL.Path)
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		defer mu.Unlock()
		requests, headers = append(requests, decode(string(body))), append(headers, r.Header)
		answers[min(len(requests), len(answers))-1](w)
	}))
	scout := b.Commander("C" + rand.Text()[:10])
	o := command(t, map[string]string{"SEATLINE_TOKEN": scout.Token, strings.ToUpper(provider) + "_API_KEY": apiKey},
		"run", "--url", scout.GetMcpUrl(), "--author", "--json", "--provider", provider, "--model", "m", "--base-url", server.URL,
		"--price-input", "2", "--price-output", "10", "--price-cache-read", "0.2")
	server.Close()
	o.requests, o.headers = requests, headers
	for _, request := range requests {
		assert.NotContains(t, request.Text, scout.Token)
	}
	return o
}

func TestBadSettingsAreRefusedBeforeAnyCall(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was called", r.URL) }))
	defer server.Close()
	local := " --url " + server.URL + " --provider openai --base-url " + server.URL
	for args, want := range map[string]string{
		local:                                                                          "--model must name",
		local + " --model m --max-cost 1":                                              "needs --price-input and --price-output",
		local + " --model m --price-input 1":                                           "give both",
		local + " --model m --max-tokens=-1":                                           "a limit must be",
		local + " --model m --context 100":                                             "--max-output must be",
		local + " --model m --provider gemini":                                         "anthropic or openai",
		local + " --model m --api-key x":                                               "unknown flag",
		local + " --script x":                                                          "can't be used together",
		local + " --series " + server.URL:                                              "can't be used together",
		local + " --model m --price-input NaN --price-output 1":                        "a price must be",
		"--url " + server.URL + " --script missing.json":                               "missing.json",
		"--series " + server.URL + " --script ../../examples/tag/script.json":          "set SEATLINE_TOKEN",
		"--series " + server.URL + " --script ../../examples/tag/script.json --author": "can't be used together",
	} {
		assert.ErrorContains(t, command(t, nil, strings.Fields("run "+args)...).err, want, args)
	}
}

// Nothing is dialled here: endpoint only reads its settings.
func TestAKeyIsNeededAtAProviderAndNeverSentInTheClear(t *testing.T) {
	for _, c := range []struct{ url, key, want string }{
		{"", "", "set OPENAI_API_KEY"}, {"http://models.invalid/v1", key, "only over https"}, {"localhost:11434", "", "--base-url must be"}, {"", "a\nb", "line break"},
	} {
		_, err := modelFlags{Provider: "openai", Model: "m"}.endpoint(func(name string) string {
			return map[string]string{"OPENAI_API_KEY": c.key, "OPENAI_BASE_URL": c.url}[name]
		})
		assert.ErrorContains(t, err, c.want)
	}
}
