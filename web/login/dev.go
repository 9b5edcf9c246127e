package login

import (
	"cmp"
	"net"
	"net/http"
	"net/url"
	"regexp"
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

var proxyHeader = regexp.MustCompile(`(?i)forwarded|^via$|-ip$|^(cf|tailscale|ngrok)-|^x-original-`)

// direct is false through a tunnel or proxy, which connects from this machine on a stranger's behalf,
// and for a stranger's page whose name has been pointed here.
func direct(r *http.Request) bool {
	for name := range r.Header {
		if proxyHeader.MatchString(name) {
			return false
		}
	}
	return loopback(r.RemoteAddr) && loopback(r.Host)
}

func loopback(address string) bool {
	host := (&url.URL{Host: address}).Hostname()
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}

func (l login) admitDeveloper(v *web.Visit) error {
	if !direct(v.R) {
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
