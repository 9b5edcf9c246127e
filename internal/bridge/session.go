package bridge

import (
	"context"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// ErrLost means that a call got no answer. It may have taken effect, and a later call may work.
var ErrLost = errors.New("the service did not answer")

// Session calls a game's tools for a harness in this process, one call at a time.
type Session struct {
	Instructions string
	Tools        []*mcp.Tool

	config Config
	hash   string
	// up is nil after a failure, which can end an MCP session for good.
	up *upstream
}

// Dial signs in and checks the pin, as Serve does.
func (c Config) Dial(ctx context.Context) (*Session, error) {
	up, err := c.dial(ctx, "", true)
	if err != nil && c.Token != "" {
		err = lost(err) // without one, another try could open the browser again
	}
	if err != nil {
		return nil, err
	}
	return &Session{Instructions: up.InitializeResult().Instructions, Tools: up.tools, config: c, hash: up.hash, up: up}, nil
}

// Call returns a tool's text, and whether that is a tool error. Only after [ErrLost] is another call of any use.
func (s *Session) Call(ctx context.Context, tool string, arguments any) (text string, refused bool, err error) {
	if s.up == nil {
		if s.up, err = s.config.dial(ctx, "", false); err != nil {
			return "", false, lost(err)
		}
		s.up.hash = s.hash
	}
	result, err := s.up.call(ctx, tool, arguments)
	if errors.Is(err, ErrChanged) {
		return "", false, s.config.explainChange(ctx)
	}
	if err != nil {
		s.Close()
		return "", false, lost(err)
	}
	for _, content := range result.Content {
		if part, ok := content.(*mcp.TextContent); ok {
			text += part.Text
		}
	}
	return text, result.IsError, nil
}

// Close ends the session. The service keeps nothing of it, so a failure to say goodbye is none.
func (s *Session) Close() {
	if s.up != nil {
		_ = s.up.Close()
		s.up = nil
	}
}

// lost marks an error as [ErrLost], unless it is final.
func lost(err error) error {
	for _, final := range []error{ErrToken, errRevoked, errURL} {
		if errors.Is(err, final) {
			return final
		}
	}
	if errors.Is(err, ErrChanged) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrLost, err)
}
