package lint

import (
	"bytes"
	"errors"
	"math"
)

// ToolsSize is what a model reads of the tool list: each tool's name, description and schema.
type ToolsSize struct {
	Count int `json:"count"`
	Bytes int `json:"bytes"`
}

func (l *linter) tools() {
	for _, t := range l.surface.Tools {
		l.Tools.Count++
		l.Tools.Bytes += len(`{"name":"","description":"","inputSchema":}`) + len(t.Name) + len(t.Description) + len(t.InputSchema)
		if t.Name == "game_act" && !bytes.Contains(t.InputSchema, []byte(`"anyOf"`)) {
			l.warn("tools-abridged", "intents", "merge kinds that are alike, or shorten their enums; or accept the extra calls",
				"their params do not fit the tool list, so an agent must read a topic before it uses each kind")
		}
	}
}

// Assumptions are what an hour's cost rests on.
type Assumptions struct {
	PollsPerMinute float64 `json:"pollsPerMinute"`
	BytesPerToken  float64 `json:"bytesPerToken"`
	// PricePerMillion is that of input tokens, in dollars.
	PricePerMillion float64 `json:"pricePerMillionTokens"`
}

func (a Assumptions) check() error {
	switch { // written so that NaN fails
	case !within(a.PollsPerMinute, 0.01, 600):
		return errors.New("polls a minute must be from 0.01 to 600, the most that a token may make")
	case !within(a.BytesPerToken, 1, 100):
		return errors.New("bytes a token must be from 1 to 100")
	case !within(a.PricePerMillion, 0, 1e6):
		return errors.New("the price of a million tokens must be from 0 to 1000000")
	}
	return nil
}

func within(v, least, most float64) bool { return v >= least && v <= most }

// Cost is that of an hour in which a model reads the tool list and one observation at each poll.
// It leaves out the conversation so far, the model's output, and any discount for caching.
type Cost struct {
	Assumptions
	ObservationTokens float64 `json:"observationTokensPerPoll"`
	ToolTokens        float64 `json:"toolTokensPerPoll"`
	ObservationsUSD   float64 `json:"observationsUsdPerHour"`
	ToolsUSD          float64 `json:"toolsUsdPerHour"`
	TotalUSD          float64 `json:"usdPerHour"`
}

func (a Assumptions) cost(observationBytes float64, toolBytes int) Cost {
	c := Cost{Assumptions: a, ObservationTokens: math.Ceil(observationBytes / a.BytesPerToken), ToolTokens: math.Ceil(float64(toolBytes) / a.BytesPerToken)}
	hourly := func(tokens float64) float64 { return math.Round(tokens*60*a.PollsPerMinute*a.PricePerMillion) / 1e6 }
	c.ObservationsUSD, c.ToolsUSD, c.TotalUSD = hourly(c.ObservationTokens), hourly(c.ToolTokens), hourly(c.ObservationTokens+c.ToolTokens)
	return c
}
