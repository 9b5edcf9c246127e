package studioapi

import (
	"context"
	"net/http"

	"github.com/go-chi/chi/v5"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/types/known/timestamppb"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matchlog/entry"
)

// publishLogKeys needs no credential: anyone who is shown a log must be able to get its keys from us.
func publishLogKeys(d Deps) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var list entry.KeyList
		site, err := d.Tenants.Locate(r.Context(), chi.URLParam(r, "studio"))
		if err == nil {
			list.Keys, err = d.MatchLog.Keys(r.Context(), site.Tenant)
		}
		switch {
		case err == nil:
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("Cache-Control", "no-cache") // a new key signs at once
			_ = json.MarshalEncode(jsontext.NewEncoder(w, jsontext.WithIndent("  ")), list)
		case fault.Is(err, fault.NotFound):
			http.Error(w, fault.From(err).Message, http.StatusNotFound)
		default:
			d.Log.Error("cannot list a studio's log keys", "error", err)
			http.Error(w, fault.From(err).Message, http.StatusInternalServerError)
		}
	}
}

func (s logService) ListLogKeys(ctx context.Context, _ *v1.ListLogKeysRequest) (*v1.ListLogKeysResponse, error) {
	keys, err := s.log.Keys(ctx, principal(ctx).Tenant)
	if err != nil {
		return nil, err
	}
	url, err := s.log.KeysURL(ctx, principal(ctx).Tenant)
	return &v1.ListLogKeysResponse{Keys: each(keys, logKey), Url: url}, err
}

func (s logService) RotateLogKey(ctx context.Context, _ *v1.RotateLogKeyRequest) (*v1.RotateLogKeyResponse, error) {
	key, err := s.log.Rotate(ctx, principal(ctx).Tenant)
	return &v1.RotateLogKeyResponse{Key: logKey(key)}, err
}

func logKey(key entry.Key) *v1.LogKey {
	message := &v1.LogKey{Id: key.ID, Verifier: key.Verifier, CreatedAt: timestamppb.New(key.CreatedAt)}
	if !key.RetiredAt.IsZero() {
		message.RetiredAt = timestamppb.New(key.RetiredAt)
	}
	return message
}
