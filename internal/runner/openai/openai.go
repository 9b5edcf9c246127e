package openai

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/ssestream"

	"github.com/seatline/seatline/internal/runner/model"
)

// Provider is a model on such a server. It takes one call at a time.
type Provider struct {
	model.Endpoint
	// newCap and noOptions are learnt from refusals. The old cap goes first, since servers
	// that lack the new one ignore it in silence.
	newCap, noOptions bool
}

// Reply implements [model.Provider].
func (p *Provider) Reply(ctx context.Context, req model.Request) (*model.Reply, error) {
	options := []option.RequestOption{option.WithBaseURL(p.URL), option.WithHTTPClient(p.Endpoint), option.WithMaxRetries(0)}
	if p.Key != "" {
		options = append(options, option.WithAPIKey(p.Key))
	}
	completions := sdk.NewChatCompletionService(options...)
	stream := completions.NewStreaming(ctx, p.params(req))
	defer stream.Close()
	if err := stream.Err(); err != nil {
		if p.learn(err) {
			return p.Reply(ctx, req)
		}
		return nil, p.Failed(err, "")
	}
	var got gathering
	for stream.Next() {
		got.add(stream.Current())
	}
	if event, ok := errors.AsType[*ssestream.StreamError](stream.Err()); ok {
		return &got.Reply, p.Failed(event, string(event.Event.Data))
	}
	// A stream that is cut after the finish has lost only the usage.
	if !got.finished {
		return &got.Reply, p.Failed(errors.Join(model.ErrCut, stream.Err()), "")
	}
	return &got.Reply, nil
}

// learn reports whether a refusal names a parameter that can be sent another way.
func (p *Provider) learn(err error) bool {
	switch refusal, ok := errors.AsType[*model.Error](err); {
	case !ok || refusal.Kind != model.Rejected:
		return false
	case !p.newCap && strings.Contains(refusal.Message, "max_completion_tokens"):
		p.newCap = true
	case !p.noOptions && strings.Contains(refusal.Message, "stream_options"):
		p.noOptions = true
	default:
		return false
	}
	return true
}

func (p *Provider) params(req model.Request) sdk.ChatCompletionNewParams {
	params := sdk.ChatCompletionNewParams{
		Model: p.Model, Messages: []sdk.ChatCompletionMessageParamUnion{sdk.SystemMessage(req.System), sdk.UserMessage(req.Opening)},
	}
	if p.newCap {
		params.MaxCompletionTokens = sdk.Int(req.MaxOutput)
	} else {
		params.MaxTokens = sdk.Int(req.MaxOutput)
	}
	if !p.noOptions {
		params.StreamOptions.IncludeUsage = sdk.Bool(true)
	}
	for _, tool := range req.Tools {
		function := sdk.FunctionDefinitionParam{Name: tool.Name, Description: sdk.String(tool.Description)}
		function.SetExtraFields(map[string]any{"parameters": tool.Schema})
		params.Tools = append(params.Tools, sdk.ChatCompletionFunctionTool(function))
	}
	for _, turn := range req.Turns {
		params.Messages = append(params.Messages, said(turn))
		for _, call := range turn.Calls {
			params.Messages = append(params.Messages, sdk.ToolMessage(call.Result, call.ID))
		}
		if turn.Note != "" {
			params.Messages = append(params.Messages, sdk.UserMessage(turn.Note))
		}
	}
	return params
}

// said gives a server back what it added to the protocol, and adds nothing for one that did not.
func said(turn model.Turn) sdk.ChatCompletionMessageParamUnion {
	message := sdk.AssistantMessage(turn.Text)
	if turn.Thinking != "" {
		message.OfAssistant.SetExtraFields(map[string]any{thinkingField: turn.Thinking})
	}
	for _, call := range turn.Calls {
		function := &sdk.ChatCompletionMessageFunctionToolCallParam{ID: call.ID}
		function.Function.Name, function.Function.Arguments = call.Name, call.Arguments
		if call.Extra != "" {
			function.SetExtraFields(map[string]any{extraField: json.RawMessage(call.Extra)})
		}
		message.OfAssistant.ToolCalls = append(message.OfAssistant.ToolCalls, sdk.ChatCompletionMessageToolCallUnionParam{OfFunction: function})
	}
	return message
}
