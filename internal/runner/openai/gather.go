package openai

import (
	"cmp"
	"encoding/json"
	"strings"

	sdk "github.com/openai/openai-go/v3"

	"github.com/seatline/seatline/internal/runner/model"
)

// Members that some servers add, and want back.
const thinkingField, extraField = "reasoning_content", "extra_content"

var stops = map[string]model.Stop{"length": model.OutputFull, "content_filter": model.Refused}

// gathering puts a reply together. The SDK's accumulator trusts each call's index, which local servers leave out or repeat.
type gathering struct {
	model.Reply
	finished bool
	// open has the place in Calls of the last call with each index.
	open map[int64]int
}

func (g *gathering) add(chunk sdk.ChatCompletionChunk) {
	// No prompt is empty, so a server that says 0 has not counted.
	if used := chunk.Usage; used.PromptTokens > 0 {
		g.Usage = model.Usage{Input: &used.PromptTokens, CacheRead: used.PromptTokensDetails.CachedTokens, CacheWrite: used.PromptTokensDetails.CacheWriteTokens}
		// Some servers have the thinking only in the total.
		if output := max(used.CompletionTokens, used.TotalTokens-used.PromptTokens); output > 0 {
			g.Usage.Output = &output
		}
	}
	for _, choice := range chunk.Choices {
		var thinking string
		_ = json.Unmarshal([]byte(choice.Delta.JSON.ExtraFields[thinkingField].Raw()), &thinking) // most have none
		g.Thinking += thinking
		g.Text += choice.Delta.Content + choice.Delta.Refusal
		if choice.Delta.Refusal != "" {
			g.Stop = model.Refused
		}
		for _, part := range choice.Delta.ToolCalls {
			g.addCall(part)
		}
		if choice.FinishReason != "" && choice.FinishReason != "error" {
			g.finished, g.Stop = true, cmp.Or(g.Stop, stops[choice.FinishReason])
		}
	}
}

func (g *gathering) addCall(part sdk.ChatCompletionChunkChoiceDeltaToolCall) {
	piece := model.Call{ID: part.ID, Name: part.Function.Name, Arguments: part.Function.Arguments}
	if raw := part.Function.JSON.Arguments.Raw(); strings.HasPrefix(raw, "{") {
		piece.Arguments = raw // an object, where the protocol has its text
	}
	if raw := part.JSON.ExtraFields[extraField].Raw(); strings.HasPrefix(raw, "{") {
		piece.Extra = raw
	}
	at, known := g.open[part.Index]
	if !known || follows(piece, g.Calls[at]) {
		if g.open == nil {
			g.open = map[int64]int{}
		}
		g.open[part.Index], g.Calls = len(g.Calls), append(g.Calls, piece)
		return
	}
	call := &g.Calls[at]
	call.ID, call.Name, call.Extra = cmp.Or(call.ID, piece.ID), cmp.Or(call.Name, piece.Name), cmp.Or(call.Extra, piece.Extra)
	call.Arguments += piece.Arguments
}

// follows reports whether a piece begins another call than the last one with its index.
func follows(piece, last model.Call) bool {
	if piece.Name == "" || last.Name == "" {
		return false
	}
	return piece.Name != last.Name || piece.ID != "" && piece.ID != last.ID || piece.Arguments != "" && json.Valid([]byte(last.Arguments))
}
