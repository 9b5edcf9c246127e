package game

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
)

// Carrier is how the link's messages travel. All three carry the same messages under the same rules.
type Carrier string

// The carriers.
const (
	WebSocket Carrier = "websocket" // binary protobuf at /link/v1
	GRPC      Carrier = "grpc"      // one stream over HTTP/2; h2c for an http:// URL
	Unary     Carrier = "unary"     // overlapping JSON calls over HTTP/1.1
)

// DefaultBufferBytes is the default of [Config.BufferBytes].
const DefaultBufferBytes = 16 << 20

// Config says how to reach the service. Only URL and Key are needed.
type Config struct {
	// URL is the service's base URL, such as http://127.0.0.1:8080.
	URL string
	// Key is a test or live key of the studio.
	Key string
	// Carrier is WebSocket by default.
	Carrier Carrier
	// HTTPClient supplies a proxy, TLS settings or a dialer. An *http.Transport in it is cloned and
	// set to the carrier's HTTP version; any other RoundTripper must speak that version itself.
	HTTPClient *http.Client
	// Log is slog.Default() by default.
	Log *slog.Logger
	// BufferBytes bounds the frames that each match keeps until the service has stored them.
	BufferBytes int
	// OnWanted hears of each match of the key's environment that has woken and has no game, unless this client
	// plays it. It may call [Client.Attach]; attaching to a match that another live process plays takes it away.
	// It runs on a goroutine of its own, and after it returns is called again each second until the match has a game.
	OnWanted func(matchID string)
}

// complete fills in the defaults, and refuses what cannot work.
func (c Config) complete() (Config, error) {
	c.URL, c.Key = strings.TrimRight(c.URL, "/"), strings.TrimSpace(c.Key)
	c.Carrier = cmp.Or(c.Carrier, WebSocket)
	c.HTTPClient = cmp.Or(c.HTTPClient, &http.Client{})
	c.Log = cmp.Or(c.Log, slog.Default())
	c.BufferBytes = cmp.Or(c.BufferBytes, DefaultBufferBytes)

	var problems []error
	if u, err := url.Parse(c.URL); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		problems = append(problems, fmt.Errorf("the URL is %q; give the service's address with http:// or https://", c.URL))
	}
	if c.Key == "" {
		problems = append(problems, errors.New("the key is empty; give a studio key from `seatline tenant create` or `seatline dev`"))
	}
	if c.Carrier != WebSocket && c.Carrier != GRPC && c.Carrier != Unary {
		problems = append(problems, fmt.Errorf("the carrier is %q; choose websocket, grpc or unary", c.Carrier))
	}
	if c.BufferBytes < 0 {
		problems = append(problems, fmt.Errorf("BufferBytes is %d; give a size, or 0 for the default", c.BufferBytes))
	}
	return c, errors.Join(problems...)
}
