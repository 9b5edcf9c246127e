package game

import "fmt"

// MaxDebugViewBytes bounds what [Debugger.DebugView] returns, as JSON.
const MaxDebugViewBytes = 256 << 10

// debugView returns the adapter's as JSON, or "" if it has none. A fault in it is shown in its place,
// since an operator's look must not end the match.
func debugView(adapter Adapter) (text string) {
	debugger, ok := adapter.(Debugger)
	if !ok {
		return ""
	}
	defer func() {
		if cause := recover(); cause != nil {
			text = failedView(cause)
		}
	}()
	value := debugger.DebugView()
	if value == nil {
		return ""
	}
	text, err := encodeWithin(value, MaxDebugViewBytes)
	if err != nil {
		return failedView(err)
	}
	return text
}

func failedView(cause any) string {
	text, _ := encode(map[string]string{"debugViewError": excerpt(cause)})
	return text
}

// excerpt makes valid, short text of a fault of the game's.
func excerpt(cause any) string { return string([]rune(fmt.Sprintf("%.1000s", fmt.Sprint(cause)))) }
