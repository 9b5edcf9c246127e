package web

import (
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"net/http"

	"github.com/seatline/seatline/internal/fault"
)

// A form carries its token in TokenField, and a script's request in TokenHeader.
const (
	TokenField  = "csrf"
	TokenHeader = "X-CSRF-Token"
)

const (
	formCookie   = "seatline_form"
	maxFormBytes = 256 << 10
)

var errForged = fault.New(fault.Forbidden, "that form is out of date or did not come from this page, so nothing was changed; go back, reload the page and try again")

// Token proves that a form came from a page that this browser was shown, as the player that it is now.
func (v *Visit) Token() string {
	if v.token == "" {
		key := v.Cookie(formCookie)
		if key == "" {
			key = rand.Text()
			v.SetCookie(formCookie, key, v.Path(""), 0)
		}
		mac := hmac.New(sha256.New, []byte(key))
		mac.Write([]byte(v.Cookie(sessionCookie)))
		v.token = hex.EncodeToString(mac.Sum(nil))
	}
	return v.token
}

// checkForm also parses it, into R.PostForm.
func (v *Visit) checkForm() error {
	if v.R.Method == http.MethodGet {
		return nil
	}
	if err := v.pages.origins.Check(v.R); err != nil {
		return errForged.Because(err)
	}
	v.R.Body = http.MaxBytesReader(v.W, v.R.Body, maxFormBytes)
	if err := v.R.ParseForm(); err != nil {
		return fault.New(fault.Invalid, "the form is damaged, or is over %d KiB", maxFormBytes>>10).Because(err)
	}
	if v.Cookie(formCookie) == "" {
		return fault.New(fault.Forbidden, "this page needs cookies; allow them, then go back and reload it")
	}
	if sent := cmp.Or(v.R.PostForm.Get(TokenField), v.R.Header.Get(TokenHeader)); !hmac.Equal([]byte(sent), []byte(v.Token())) {
		return errForged
	}
	return nil
}
