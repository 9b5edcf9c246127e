package login

import (
	"time"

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
	if err := v.Keep(tripCookie, trip{flow, next(v)}, signin.CallbackPath(v.Site.Handle()), tripLife); err != nil {
		return err
	}
	return v.Leave(to)
}

func (l login) finishOpenID(v *web.Visit) error {
	var t trip
	// Without its cookie the flow is empty, and is refused below.
	if !v.Recall(tripCookie, &t) {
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
