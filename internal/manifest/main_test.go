package manifest_test

import (
	"flag"
	"log"
	"testing"
)

// The property tests take the same course on every run, unless -rapid.seed says otherwise.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "300", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			log.Fatal(err)
		}
	}
	m.Run()
}
