package agentapi_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
)

func step(in int, adds ...int) args {
	return args{"in": in, "intents": servicetest.Add(adds...)["intents"]}
}

func steps(all ...args) args { return args{"steps": append([]args{}, all...)} }

func amounts(match *servicetest.Game) (all []int) {
	for _, add := range match.Applied() {
		all = append(all, add.N)
	}
	return all
}

func TestASequenceRunsOnItsTicksAndOnceForItsKey(t *testing.T) {
	r, match := inFullMatch(t)
	plan := steps(step(1, 1), step(4, 2, 13))
	plan["key"] = "opening"
	first := r.OK("game_sequence", plan)
	require.Equal(t, true, first.Get("ok"), first.Text)
	assert.Len(t, first.Get("acks"), 3)
	match.Until("it has run", func(s *servicetest.State) bool { return len(s.Applied) == 2 })

	var news servicetest.Result
	var ticks []float64
	servicetest.Eventually(t, "a wait says so", func() bool {
		news = r.OK("game_wait", atOnce)
		for _, event := range news.Get("events").([]any) {
			ticks = append(ticks, event.(args)["tick"].(float64))
		}
		return news.Get("sequence.state") == "done"
	})
	assert.Subset(t, news.Get("sequence"), args{"id": first.Get("id"), "applied": 2.0, "rejected": 1.0})
	assert.Equal(t, []float64{ticks[0], ticks[0] + 3}, ticks)

	assert.Equal(t, first.Text, r.OK("game_sequence", plan).Text)
	assert.Nil(t, r.OK("game_wait", atOnce).Get("sequence"))
}

func TestASequenceIsCanceledByItsEventOrByNoSteps(t *testing.T) {
	r, match := inFullMatch(t)
	plan := steps(step(200, 1))
	plan["cancelOn"] = []string{"bell"}
	r.OK("game_sequence", plan)
	match.Do(func(s *servicetest.State) { s.Bell = true })
	r.OK("game_wait", args{"seconds": 60, "until": "bell"})
	r.OK("game_sequence", plan)
	assert.Equal(t, "running", r.OK("game_wait", atOnce).Get("sequence.state"))
	assert.Equal(t, true, r.OK("game_sequence", steps()).Get("ok"))
	assert.NotEqual(t, "running", r.OK("game_wait", atOnce).Get("sequence.state"))
	assert.Empty(t, match.Applied())
}

func TestABadStepSchedulesNothing(t *testing.T) {
	r, match := inFullMatch(t)
	refused := r.OK("game_sequence", steps(step(0, 1), step(2, 101)))
	assert.Subset(t, refused.Value, args{"ok": false, "code": "invalid"})
	assert.Equal(t, []any{true, "range"}, []any{refused.Get("acks.0.ok"), refused.Get("acks.1.schemaCode")})

	for cause, second := range map[string]args{
		"steps[1].in must be a number from 0 to 200": step(201, 1),
		"steps[1].in must be at least 2":             step(1, 1),
		"steps[1].intents must have 1":               step(5),
		"steps[1].in must be given":                  {"intents": []any{}},
		"steps[1] must be an object":                 {"in": 5, "secret": 1},
		"steps[1] has a signal":                      {"in": 5, "intents": rally("team")["intents"]},
	} {
		got := r.Call("game_sequence", steps(step(0, 1), second))
		assert.Equal(t, "invalid", got.Code, cause)
		assert.Contains(t, got.Get("message"), cause)
	}
	assert.Equal(t, "invalid", r.Call("game_sequence", args{"steps": []args{step(0, 1)}, "cancelOn": "thunder"}).Code)

	var full []args
	for i := range 8 {
		full = append(full, step(2*i, slices.Repeat([]int{0}, 64)...))
	}
	many := r.OK("game_sequence", steps(full...))
	assert.Len(t, many.Get("acks"), 512, "every ack fits")
	assert.NotNil(t, many.Get("acks.0.expected"))

	r.OK("game_sequence", steps(step(3, 7)))
	match.Until("a good one has run", func(s *servicetest.State) bool { return len(s.Applied) > 0 })
	assert.Equal(t, []int{7}, amounts(match))

	r.update(&pb.UpdateCommanderRequest{Settings: scopes("say")})
	assert.Equal(t, "out_of_scope", r.Call("game_sequence", steps(step(0, 1))).Code)
}
