package login

import (
	"encoding/base64"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/signin"
	"github.com/seatline/seatline/web"
)

const (
	openIDPage = "signin/openid"
	tripCookie = "seatline_openid"
	tripLife   = 15 * time.Minute
)

// trip is what the browser keeps while it is at the provider. Only the tenant's callback is sent it.
type trip struct {
	Flow signin.Flow
	Next string
}

func (l login) beginOpenID(v *web.Visit) error {
	to, flow, err := l.signin.BeginOpenID(v.Context(), v.Site, v.Game.ID, v.Address())
	if err != nil {
		return err
	}
	kept, err := json.Marshal(trip{flow, next(v)})
	if err != nil {
		return err
	}
	v.SetCookie(tripCookie, base64.RawURLEncoding.EncodeToString(kept), signin.CallbackPath(v.Site.Handle()), tripLife)
	return v.Leave(to)
}

func (l login) finishOpenID(v *web.Visit) error {
	var t trip
	kept, _ := base64.RawURLEncoding.DecodeString(v.Cookie(tripCookie))
	// Without its cookie the flow is empty, and is refused below.
	if json.Unmarshal(kept, &t) != nil {
		t = trip{}
	} else if err := v.Enter(t.Flow.Game); err != nil {
		return err
	}
	session, err := l.signin.FinishOpenID(v.Context(), v.Site, t.Flow, v.R.URL.Query(), v.Address())
	if err != nil {
		return err
	}
	v.SetCookie(tripCookie, "", signin.CallbackPath(v.Site.Handle()), 0)
	return enter(v, session, web.SafePage(t.Next))
}
