package agentapi

import (
	"context"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/seatline/seatline/internal/fault"
)

const (
	maxResultChars = 24_000
	// A message can list names from a manifest, which has no limit on their number.
	maxMessageChars = 2000
)

type errorBody struct {
	Error   fault.Code `json:"error"`
	Message string     `json:"message"`
}

// publicError maps an error to the codes that agents know, and logs what they must not see.
func (e *edge) publicError(ctx context.Context, err error) errorBody {
	switch public := fault.From(err); public.Code {
	case fault.BadMessage, fault.BadToken, fault.Forbidden, fault.ModeUnavailable, fault.OutOfScope, fault.RateLimited,
		fault.Invalid, fault.Busy, fault.NotInMatch, fault.Paused, fault.GameUnreachable, fault.QuotaExceeded,
		fault.ApprovalNotFound, fault.ApprovalPending, fault.ApprovalFailed:
		return errorBody{public.Code, fmt.Sprintf("%.*s", maxMessageChars, public.Message)}
	}
	if ctx.Err() == nil {
		e.Log.Error("an agent's call failed", "error", err)
	}
	return errorBody{fault.Internal, "the service failed; try again"}
}

// toolResult has the same facts as text and as structured content, since clients show one or the other.
func toolResult(value any) (*mcp.CallToolResult, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	if n := utf8.RuneCount(data); n > maxResultChars {
		return nil, fmt.Errorf("a result of type %T has %d characters", value, n)
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(data)}}, StructuredContent: stdjson.RawMessage(data)}, nil
}

func (e *edge) errorResult(r *request, call *mcp.CallToolRequest, err error) *mcp.CallToolResult {
	body, _ := toolResult(e.publicError(r.http, err)) // short, and our own text
	result := &mcp.CallToolResult{}
	if call.Params.Meta[mcp.MetaKeyProtocolVersion] != nil {
		// The newest revision needs this field. The SDK sets it only for a tool that succeeds, and hides it but from JSON.
		_ = result.UnmarshalJSON([]byte(`{"resultType":"complete"}`))
	}
	result.Content, result.StructuredContent, result.IsError = body.Content, body.StructuredContent, true
	stamp(result, r.surface)
	return result
}

// protocolError answers any other method. The SDK's own refusals keep their code and lose their text,
// which quotes the prompt or resource that was asked for.
func (e *edge) protocolError(r *request, err error) error {
	if _, ours := errors.AsType[*fault.Error](err); ours {
		return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: e.publicError(r.http, err).Message}
	}
	refusal := &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "this server cannot answer that request"}
	if theirs, ok := errors.AsType[*jsonrpc.Error](err); ok {
		refusal.Code = theirs.Code
	}
	if refusal.Code == jsonrpc.CodeInvalidParams {
		refusal.Message = "the parameters are wrong, or name nothing that you can use; resources/list and skills/list say what there is"
	}
	return refusal
}
