package web

import (
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/seatline/seatline/internal/fault"
)

// Upload is [Pages.Private] for a POST that may also carry files, of up to limit bytes with its other fields.
// They stay in memory, and are read only for a player who is signed in.
func (p *Pages) Upload(page string, limit int64, h Handler) {
	p.mount(http.MethodPost, route+page, func(v *Visit) error {
		if err := v.Enter(chi.URLParam(v.R, "game")); err != nil {
			return err
		}
		if v.Player == nil {
			return v.Redirect(SignInPage(v.Here()))
		}
		if err := v.ReadFiles(limit); err != nil {
			return err
		}
		if err := v.CheckForm(); err != nil {
			return err
		}
		return h(v)
	})
}

// ReadFiles parses a multipart form of up to limit bytes, in memory. It leaves any other body alone.
func (x *Exchange) ReadFiles(limit int64) error {
	if !strings.HasPrefix(x.R.Header.Get("Content-Type"), "multipart/") {
		return nil
	}
	x.R.Body = http.MaxBytesReader(x.W, x.R.Body, limit)
	if err := x.R.ParseMultipartForm(limit); err != nil {
		return fault.New(fault.Invalid, "the upload is damaged, or is over %d MiB", limit>>20).Because(err)
	}
	return nil
}
