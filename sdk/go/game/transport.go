package game

import (
	"net/http"
	"strings"
	"time"

	"connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connecthttp"

	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
)

// pool is an HTTP client that sends the key, over connections of its own.
type pool struct{ client *http.Client }

func newPool(cfg Config, tune func(*http.Transport)) pool {
	base := cfg.HTTPClient.Transport
	if base == nil {
		base = http.DefaultTransport
	}
	if t, ok := base.(*http.Transport); ok {
		t = t.Clone()
		t.MaxIdleConnsPerHost = maxCalls + maxParked
		tune(t)
		base = t
	}
	return pool{&http.Client{
		Transport: keyed{base: base, header: "Bearer " + cfg.Key},
		// A redirect would carry the key to wherever it points.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

func (p pool) reset() { p.client.CloseIdleConnections() }

func (p pool) rpc(url string, options ...connecthttp.Option) *connect.Client {
	return connect.NewClient(connecthttp.NewTransport(p.client, url, options...))
}

func newCarrier(cfg Config) carrier {
	p := newPool(cfg, func(t *http.Transport) {
		t.Protocols = new(http.Protocols)
		if cfg.Carrier != GRPC {
			t.Protocols.SetHTTP1(true)
			return
		}
		t.Protocols.SetHTTP2(true)
		t.Protocols.SetUnencryptedHTTP2(strings.HasPrefix(cfg.URL, "http:"))
		// Ending a stream leaves its connection in the pool; only a ping finds out that it is dead.
		t.HTTP2 = &http.HTTP2Config{SendPingTimeout: silentAfter - time.Second, PingTimeout: time.Second}
	})
	// Downlinks are small, so compressing them costs more than it saves.
	plain := connecthttp.WithCompressors()
	switch cfg.Carrier {
	case GRPC:
		return grpcCarrier{p, seatlinev1connect.NewLinkServiceClient(p.rpc(cfg.URL, plain, connecthttp.WithGRPC()))}
	case Unary:
		return unaryCarrier{p, seatlinev1connect.NewLinkServiceClient(p.rpc(cfg.URL, plain, connecthttp.WithProtoJSON()))}
	default:
		return webSocketCarrier{p, cfg.URL + "/link/v1"}
	}
}

// keyed adds the studio key to every request.
type keyed struct {
	base   http.RoundTripper
	header string
}

func (k keyed) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", k.header)
	return k.base.RoundTrip(r)
}

func (k keyed) CloseIdleConnections() { (&http.Client{Transport: k.base}).CloseIdleConnections() }
