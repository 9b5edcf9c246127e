package manifest_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheReferencesExampleIsValid(t *testing.T) {
	page, err := os.ReadFile("../../docs/manifest.md")
	require.NoError(t, err)
	_, example, _ := strings.Cut(string(page), "```json")
	example, _, _ = strings.Cut(example, "```")
	require.Empty(t, parse(t, example).Warnings())
}
