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

const maxFormBytes = 256 << 10

var errForged = fault.New(fault.Forbidden, "that form is out of date or did not come from this page, so nothing was changed; go back, reload the page and try again")

// Token proves that a form came from a page that this browser was shown, as whoever it is now.
func (x *Exchange) Token() string {
	if x.token == "" {
		key := x.Cookie(x.jar.Form)
		if key == "" {
			key = rand.Text()
			x.SetCookie(x.jar.Form, key, x.jar.Path, 0)
		}
		mac := hmac.New(sha256.New, []byte(key))
		mac.Write([]byte(x.Cookie(x.jar.Session)))
		x.token = hex.EncodeToString(mac.Sum(nil))
	}
	return x.token
}

// ReadForm parses a form into R.PostForm, with no check of where it came from.
func (x *Exchange) ReadForm() error {
	x.R.Body = http.MaxBytesReader(x.W, x.R.Body, maxFormBytes)
	if err := x.R.ParseForm(); err != nil {
		return fault.New(fault.Invalid, "the form is damaged, or is over %d KiB", maxFormBytes>>10).Because(err)
	}
	return nil
}

// CheckForm refuses a form that one of our pages did not send, and reads any other.
func (x *Exchange) CheckForm() error {
	if x.R.Method == http.MethodGet {
		return nil
	}
	if err := x.origin.protection.Check(x.R); err != nil {
		return errForged.Because(err)
	}
	if err := x.ReadForm(); err != nil {
		return err
	}
	if x.Cookie(x.jar.Form) == "" {
		return fault.New(fault.Forbidden, "this page needs cookies; allow them, then go back and reload it")
	}
	if sent := cmp.Or(x.R.PostForm.Get(TokenField), x.R.Header.Get(TokenHeader)); !hmac.Equal([]byte(sent), []byte(x.Token())) {
		return errForged
	}
	return nil
}
