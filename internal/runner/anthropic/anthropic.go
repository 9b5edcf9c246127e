package anthropic

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"github.com/seatline/seatline/internal/runner/model"
)

// Provider is a model at Anthropic, or behind a gateway that speaks its protocol.
type Provider struct{ model.Endpoint }

// Reply implements [model.Provider].
func (p Provider) Reply(ctx context.Context, req model.Request) (*model.Reply, error) {
	messages := sdk.NewMessageService(option.WithBaseURL(p.URL), option.WithAPIKey(p.Key), option.WithHTTPClient(p.Endpoint), option.WithMaxRetries(0))
	stream := messages.NewStreaming(ctx, p.params(req))
	defer stream.Close()
	if err := stream.Err(); err != nil {
		return nil, p.Failed(err, "")
	}
	var message sdk.Message
	for event := range stream.All() {
		if err := message.Accumulate(event); err != nil {
			return &model.Reply{Usage: usage(message)}, p.Failed(err, "")
		}
		if event.Type == "message_stop" {
			return reply(message), nil
		}
	}
	begun := &model.Reply{Usage: usage(message)}
	if event, ok := errors.AsType[*sdk.Error](stream.Err()); ok {
		return begun, p.Failed(event, event.RawJSON())
	}
	return begun, p.Failed(errors.Join(model.ErrCut, stream.Err()), "")
}

func (p Provider) params(req model.Request) sdk.MessageNewParams {
	// The first mark outlasts a shortened conversation. The request's own moves along with its last message.
	mark := sdk.NewCacheControlEphemeralParam()
	params := sdk.MessageNewParams{
		Model: p.Model, MaxTokens: req.MaxOutput, CacheControl: mark,
		System:   []sdk.TextBlockParam{{Text: req.System, CacheControl: mark}},
		Messages: []sdk.MessageParam{sdk.NewUserMessage(sdk.NewTextBlock(req.Opening))},
	}
	for _, tool := range req.Tools {
		params.Tools = append(params.Tools, sdk.ToolUnionParam{OfTool: &sdk.ToolParam{
			Name: tool.Name, Description: sdk.String(tool.Description), InputSchema: param.Override[sdk.ToolInputSchemaParam](tool.Schema),
		}})
	}
	for _, turn := range req.Turns {
		var answers []sdk.ContentBlockParamUnion
		for _, call := range turn.Calls {
			answers = append(answers, sdk.NewToolResultBlock(call.ID, call.Result, call.Failed))
		}
		if turn.Note != "" {
			answers = append(answers, sdk.NewTextBlock(turn.Note))
		}
		params.Messages = append(params.Messages, said(turn), sdk.NewUserMessage(answers...))
	}
	return params
}

func said(turn model.Turn) sdk.MessageParam {
	if turn.Thinking != "" {
		return param.Override[sdk.MessageParam](json.RawMessage(turn.Thinking))
	}
	var blocks []sdk.ContentBlockParamUnion
	if turn.Text != "" {
		blocks = append(blocks, sdk.NewTextBlock(turn.Text))
	}
	for _, call := range turn.Calls {
		blocks = append(blocks, sdk.NewToolUseBlock(call.ID, json.RawMessage(call.Arguments), call.Name))
	}
	return sdk.NewAssistantMessage(blocks...)
}

var stops = map[sdk.StopReason]model.Stop{
	sdk.StopReasonMaxTokens: model.OutputFull, sdk.StopReasonModelContextWindowExceeded: model.WindowFull, sdk.StopReasonRefusal: model.Refused,
}

func reply(message sdk.Message) *model.Reply {
	r := &model.Reply{Stop: stops[message.StopReason], Usage: usage(message)}
	var blocks []string
	thought := false
	for _, block := range message.Content {
		switch block.Type {
		case "text":
			if strings.TrimSpace(block.Text) == "" {
				continue // the API sends these, and refuses them back
			}
			r.Text += block.Text
		case "tool_use":
			r.Calls = append(r.Calls, model.Call{ID: block.ID, Name: block.Name, Arguments: string(block.Input)})
		case "thinking", "redacted_thinking":
			thought = true
		}
		blocks = append(blocks, block.RawJSON())
	}
	if thought {
		// Thinking is signed, and must go back in its place among the other blocks.
		r.Thinking = `{"role":"assistant","content":[` + strings.Join(blocks, ",") + `]}`
	}
	return r
}

// usage adds up the input, which this API gives in three parts. The output is final only with the stop reason.
func usage(message sdk.Message) model.Usage {
	given := message.Usage
	u := model.Usage{CacheRead: given.CacheReadInputTokens, CacheWrite: given.CacheCreationInputTokens}
	if input := given.InputTokens + u.CacheRead + u.CacheWrite; input > 0 {
		u.Input = &input
		if message.StopReason != "" {
			u.Output = &given.OutputTokens
		}
	}
	return u
}
