package login

import (
	"cmp"
	"strings"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/owners"
	"github.com/seatline/seatline/internal/signin"
	"github.com/seatline/seatline/web"
)

const (
	devPage  = "signin/dev"
	devOwner = "demo"
)

func (l login) admitDeveloper(v *web.Visit) error {
	if !web.Direct(v.R) {
		return fault.New(fault.Forbidden, "the developer login works only on the machine that runs seatline dev, at localhost and with no proxy")
	}
	id := cmp.Or(strings.TrimSpace(v.R.PostForm.Get("owner")), devOwner)
	session, err := l.signin.Admit(v.Context(), signin.Player{Owner: owners.Owner{Tenant: v.Site.Tenant, Game: v.Game.ID, ID: id}})
	if fault.Is(err, fault.Invalid) {
		return l.offer(v, choices{owner: id, ownerProblem: web.Sentence(err)}, web.Status(err))
	} else if err != nil {
		return err
	}
	return enter(v, session, next(v))
}
