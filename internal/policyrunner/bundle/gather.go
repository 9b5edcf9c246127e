package bundle

import (
	"encoding/json"
	"sync"

	"github.com/evanw/esbuild/pkg/api"
)

// Gather returns the entry and every module that it leads to, as far as read has them and they parse.
// It reports nothing: Build says what is wrong with them.
func Gather(entry string, read func(name string) (text string, ok bool)) map[string]string {
	var mu sync.Mutex
	found := map[string]string{}
	build(Request{Entry: entry}, &files{layers: []lookup{func(name string) (string, bool) {
		mu.Lock()
		defer mu.Unlock()
		text, ok := read(name)
		if ok {
			found[name] = text
		}
		return text, ok
	}}})
	return found
}

// IsScript reports whether JavaScript parses and has no import or export.
func IsScript(text string) bool {
	result := api.Build(api.BuildOptions{Stdin: &api.StdinOptions{Contents: text}, Metafile: true})
	var meta struct {
		Inputs map[string]struct{ Format string }
	}
	return json.Unmarshal([]byte(result.Metafile), &meta) == nil && meta.Inputs["<stdin>"].Format != "esm"
}
