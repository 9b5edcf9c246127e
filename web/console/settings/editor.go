package settings

import (
	"net/http"

	"github.com/a-h/templ"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/web/console"
	"github.com/seatline/seatline/web/form"
)

// editor is the form of one default, whether it is first shown or has been posted.
type editor struct {
	// page is its path in the section.
	page, title, lead string
	// stored is the default as JSON, or empty. misfit says why the promoted version does not allow it.
	stored string
	misfit error
	// controls is empty if there is nothing to edit yet.
	controls []*form.Control
	save     func() error
}

func posting(v *console.Visit) bool { return v.R.Method == http.MethodPost }

// state identifies what the form started from.
func (e editor) state(v *console.Visit) string { return form.State(nil, v.Game.Promoted, e.stored) }

// answer saves a posted form if it can, and otherwise draws the page with all that was typed.
func (e editor) answer(v *console.Visit, body func(*console.Visit, editor) templ.Component) error {
	page, posted := console.Page{Title: e.title}, v.R.PostForm
	switch wrong := form.Problems(e.controls...); {
	case !posting(v):
	case len(e.controls) == 0:
		page.Problem = fault.New(fault.Conflict, "there is no promoted version with a schema for this")
	case posted.Has("shown") && form.Stale(posted, e.state(v)):
		page.Problem = fault.New(fault.Conflict, "this default or the promoted version changed while the page was open, so nothing was saved; save again to replace what is stored now")
	case form.Edit(posted):
		v.Target("a row of the form; nothing was saved")
	case len(wrong) > 0:
		page.Problem = fault.New(fault.Invalid, "nothing was saved. %s: %s", wrong[0].Label, wrong[0].Problem)
	default:
		if page.Problem = e.save(); page.Problem == nil {
			return v.Done(e.title+" saved.", v.Path(section, e.page))
		}
	}
	return v.Render(page, body(v, e))
}
