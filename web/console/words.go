package console

import (
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

var english = message.NewPrinter(language.English)

// Count writes 12345 as "12,345".
func Count[N int | int32 | int64 | uint32 | uint64](n N) string { return english.Sprint(n) }
