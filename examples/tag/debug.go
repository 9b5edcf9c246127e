package tag

import "github.com/seatline/seatline/examples/tag/watch"

// DebugView is the watch page's scene with no fog, so that the console can draw it with the same code.
func (w *watched) DebugView() any {
	s := w.scene()
	return struct {
		Tick   int          `json:"tick"`
		Ticks  int          `json:"ticks"`
		SwapIn int          `json:"swapIn"`
		Sides  []watch.Side `json:"sides"`
		Gems   []watch.Gem  `json:"gems"`
		Walls  []string     `json:"walls"`
	}{s.Tick, s.Ticks, s.SwapIn, s.Sides, s.Gems, s.Walls}
}

// DebugView has no signals here: only a watched world hears of them.
func (w *world) DebugView() any { return (&watched{world: w}).DebugView() }
