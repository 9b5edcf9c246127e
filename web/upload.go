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
		if strings.HasPrefix(v.R.Header.Get("Content-Type"), "multipart/") {
			v.R.Body = http.MaxBytesReader(v.W, v.R.Body, limit)
			if err := v.R.ParseMultipartForm(limit); err != nil {
				return fault.New(fault.Invalid, "the upload is damaged, or is over %d MiB", limit>>20).Because(err)
			}
		}
		if err := v.checkForm(); err != nil {
			return err
		}
		return h(v)
	})
}
