package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/policyrunner"
)

// rateLimitPause buys two calls at an agent's rate.
const rateLimitPause = 200 * time.Millisecond

// remoteFlags name a policy and the running game to send it to.
type remoteFlags struct {
	Path  string `arg:"" optional:"" help:"The policy: a script, a module, a folder of modules, a .wasm file or an artifact as .json."`
	From  string `placeholder:"STARTER" help:"One of the game's starters, in place of a path."`
	Knobs string `placeholder:"JSON" help:"The starter's knobs."`
	URL   string `required:"" env:"SEATLINE_MCP_URL" help:"The game's MCP URL."`
	Token string `required:"" env:"SEATLINE_TOKEN" help:"A commander's token."`
	Role  string `help:"The role, if the commander has several."`
	JSON  bool   `help:"Print each result as one line of JSON."`

	artifact policyrunner.Artifact
}

func (f *remoteFlags) readPolicy() (err error) {
	switch {
	case (f.Path == "") == (f.From == ""):
		err = errors.New("give either a path or --from")
	case f.Path != "" && f.Knobs != "":
		err = errors.New("--knobs goes with --from")
	case f.Path != "":
		f.artifact, err = readArtifact(f.Path)
	default:
		f.artifact.From = f.From
		f.artifact.Knobs, err = objectFlag("--knobs", f.Knobs)
	}
	return err
}

// localFile is the path of an error's file, unless that is one of the game's own.
func (f *remoteFlags) localFile(file string) string {
	file = authorsFile(f.Path, f.artifact, file)
	if entry, err := findEntry(f.Path); err == nil {
		local := filepath.Join(filepath.Dir(entry), filepath.FromSlash(file))
		if _, err := os.Stat(local); err == nil {
			return local
		}
	}
	return file
}

func objectFlag(flag, text string) (jsontext.Value, error) {
	if text == "" {
		return nil, nil
	}
	if value := jsontext.Value(text); value.IsValid() && value.Kind() == '{' {
		return value, nil
	}
	return nil, fmt.Errorf(`%s must be a JSON object, such as '{"name":1}'`, flag)
}

// remote is an MCP session with a game: the commands can do just what the commander's agent can.
type remote struct {
	*mcp.ClientSession
	url string
}

func (f *remoteFlags) connect(ctx context.Context, options *mcp.ClientOptions) (*remote, error) {
	web := oauth2.NewClient(ctx, oauth2.StaticTokenSource(&oauth2.Token{AccessToken: f.Token}))
	// The transport would hand the token to wherever a redirect points.
	web.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	session, err := mcp.NewClient(&mcp.Implementation{Name: "seatline", Version: "1"}, options).
		Connect(ctx, &mcp.StreamableClientTransport{Endpoint: f.URL, HTTPClient: web}, nil)
	if err != nil {
		return nil, fmt.Errorf("cannot open %s; check --url and --token: %s", f.URL, withoutControls(err.Error()))
	}
	return &remote{session, f.URL}, nil
}

// call decodes a tool's result and returns its JSON too. It sits out the rate limit.
func (r *remote) call(ctx context.Context, tool string, args, result any) (jsontext.Value, error) {
	encoded, err := json.Marshal(args)
	if err != nil {
		return nil, fmt.Errorf("the policy's files must be UTF-8: %w", err)
	}
	for {
		params := &mcp.CallToolParams{Name: tool, Arguments: jsontext.Value(encoded)}
		params.SetProgressToken(tool)
		answer, err := r.CallTool(ctx, params)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", tool, err)
		}
		text := textOf(answer)
		if !answer.IsError {
			if err := json.Unmarshal(text, result); err != nil {
				return nil, fmt.Errorf("%s does not answer as a Seatline game does: %w", r.url, err)
			}
			return text, nil
		}
		var refusal struct {
			Error   fault.Code `json:"error"`
			Message string     `json:"message"`
		}
		if json.Unmarshal(text, &refusal) != nil {
			refusal.Error, refusal.Message = fault.Internal, string(text)
		}
		if refusal.Error != fault.RateLimited {
			return nil, errors.New(withoutControls(fmt.Sprintf("%s: %s: %s", tool, refusal.Error, refusal.Message)))
		}
		select {
		case <-time.After(rateLimitPause):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func textOf(answer *mcp.CallToolResult) jsontext.Value {
	for _, content := range answer.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			return jsontext.Value(text.Text)
		}
	}
	return nil
}

// lines gathers a report, whose parts may hold a policy's or a game's text.
type lines struct{ strings.Builder }

func (l *lines) say(format string, args ...any) {
	l.WriteString(withoutControls(fmt.Sprintf(format, args...)) + "\n")
}

func (l *lines) sayLogs(logs []string) {
	for _, logged := range logs {
		l.say("  log: %s", logged)
	}
}

// print writes a result for a person, or its JSON as the service sent it.
func (f *remoteFlags) print(out io.Writer, raw jsontext.Value, report *lines) error {
	text := report.String()
	if f.JSON {
		text = string(raw) + "\n"
	}
	_, err := io.WriteString(out, text)
	return err
}
