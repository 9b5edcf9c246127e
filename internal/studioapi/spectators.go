package studioapi

import (
	"context"
	"net/http"
	"strings"
	"time"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/lobby"
)

const (
	spectatePath = "/spectate/v1"
	// A reader whose connection takes nothing for this long is dropped.
	spectatorPatience = 10 * time.Second
	commentEvery      = 15 * time.Second
)

type spectatorService struct {
	lobby     *lobby.Service
	publicURL string
}

func (s spectatorService) GrantSpectator(ctx context.Context, req *v1.GrantSpectatorRequest) (*v1.GrantSpectatorResponse, error) {
	id, token, err := s.lobby.GrantSpectator(ctx, principal(ctx).Tenant, req)
	return &v1.GrantSpectatorResponse{Id: id, Token: token, Url: strings.TrimRight(s.publicURL, "/") + spectatePath}, err
}

func (s spectatorService) RevokeSpectator(ctx context.Context, req *v1.RevokeSpectatorRequest) (*v1.RevokeSpectatorResponse, error) {
	return &v1.RevokeSpectatorResponse{}, s.lobby.RevokeSpectator(ctx, principal(ctx).Tenant, req.GetMatch(), req.GetId())
}

// spectate serves a grant's stream as server-sent events.
func spectate(d Deps) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		token, _ := bearer(r.Header.Get("Authorization"))
		reader, err := d.Spectators.Join(r.Context(), token)
		if err != nil {
			status, refusal := http.StatusServiceUnavailable, fault.From(err)
			if refusal.Code == fault.BadToken {
				status = http.StatusUnauthorized
			} else {
				d.Log.Warn("a spectator was refused", "error", err)
			}
			http.Error(w, refusal.Message, status)
			return
		}
		defer d.Spectators.Leave(reader)
		w.Header().Set("Content-Type", "text/event-stream")
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Accel-Buffering", "no")

		out, keepAlive := http.NewResponseController(w), time.NewTicker(commentEvery)
		defer keepAlive.Stop()
		for open := true; open; {
			event := []byte(":\n\n")
			select {
			case event, open = <-reader.Events:
			case <-keepAlive.C:
			case <-r.Context().Done():
				return
			case <-d.Stopping.Done():
				return
			}
			select {
			case <-reader.Dropped:
				event, open = []byte("event: dropped\ndata: {}\n\n"), false
			default:
			}
			_ = out.SetWriteDeadline(time.Now().Add(spectatorPatience))
			if _, err := w.Write(event); err != nil || len(reader.Events) == 0 && out.Flush() != nil {
				return
			}
			_ = out.SetWriteDeadline(time.Time{}) // on HTTP/2 it would end a stream that is only quiet
		}
	}
}
