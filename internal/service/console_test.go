package service_test

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/service"
)

func TestWhatCanBeTheConsolesOrigin(t *testing.T) {
	for text, want := range map[string]string{
		"https://console.example":      "",
		"http://localhost:8080":        "",
		"http://console.example":       "https://",
		"https://play.example:8443":    "another host name",
		"https://console.example/path": "no path",
	} {
		at, err := url.Parse(text)
		require.NoError(t, err)
		if err = service.CheckConsoleURL(at, &url.URL{Scheme: "https", Host: "play.example"}); want == "" {
			assert.NoError(t, err, text)
		} else {
			assert.ErrorContains(t, err, want, text)
		}
	}
}
