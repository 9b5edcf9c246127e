package hosted

import "github.com/seatline/seatline/sdk/go/game"

// forSDK returns the adapter with just those methods of its module whose absence means something to the SDK.
// The SDK tells them by type, and Go can make no type while it runs, so here is one for each set of the four.
func (a *adapter) forSDK() game.Adapter {
	set := 0
	for i, method := range []string{"awaiting", "digest", "view", "observerView"} {
		if a.has(method) {
			set |= 1 << i
		}
	}
	t, d, v, o := turns{a}, digester{a}, viewer{a}, observer{a}
	return []game.Adapter{
		a,
		struct {
			*adapter
			turns
		}{a, t},
		struct {
			*adapter
			digester
		}{a, d},
		struct {
			*adapter
			turns
			digester
		}{a, t, d},
		struct {
			*adapter
			viewer
		}{a, v},
		struct {
			*adapter
			turns
			viewer
		}{a, t, v},
		struct {
			*adapter
			digester
			viewer
		}{a, d, v},
		struct {
			*adapter
			turns
			digester
			viewer
		}{a, t, d, v},
		struct {
			*adapter
			observer
		}{a, o},
		struct {
			*adapter
			turns
			observer
		}{a, t, o},
		struct {
			*adapter
			digester
			observer
		}{a, d, o},
		struct {
			*adapter
			turns
			digester
			observer
		}{a, t, d, o},
		struct {
			*adapter
			viewer
			observer
		}{a, v, o},
		struct {
			*adapter
			turns
			viewer
			observer
		}{a, t, v, o},
		struct {
			*adapter
			digester
			viewer
			observer
		}{a, d, v, o},
		struct {
			*adapter
			turns
			digester
			viewer
			observer
		}{a, t, d, v, o},
	}[set]
}
