package safety

import (
	"io"

	"github.com/seatline/seatline/internal/audit/card"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/web/console"
)

const (
	// keptCards fit one page, so the list needs no others.
	keptCards   = 20
	uploadBytes = 1 << 20
)

func (s section) read(v *console.Visit, id string) (*card.Card, error) {
	data, err := s.store.For(v.Tenant).GetSafetyCard(v.Context(), db.GetSafetyCardParams{Game: v.Game.ID, ID: id})
	if store.IsNotFound(err) {
		return nil, errNoCard
	} else if err != nil {
		return nil, err
	}
	return card.Parse(data)
}

// received returns the uploaded card, and the bytes that it came as.
func received(v *console.Visit) (*card.Card, []byte, error) {
	if v.R.MultipartForm == nil || len(v.R.MultipartForm.File["card"]) != 1 {
		return nil, nil, fault.New(fault.Invalid, `choose the card's .json file; a script sends it as the multipart field "card"`)
	}
	file, err := v.R.MultipartForm.File["card"][0].Open()
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(file)
	if err != nil {
		return nil, nil, err
	}
	c, err := card.Parse(data)
	if err == nil && c.Game != v.Game.ID {
		err = fault.New(fault.Invalid, "that card is for another game than %s", v.Game.ID)
	}
	return c, data, err
}

func (s section) upload(v *console.Visit) error {
	c, data, err := received(v)
	if err != nil {
		return s.show(v, err)
	}
	id := store.NewID("card")
	v.Target(id)
	err = s.store.Tx(v.Context(), v.Tenant, func(q *db.Queries) error {
		err := q.CreateSafetyCard(v.Context(), db.CreateSafetyCardParams{
			Game: v.Game.ID, NewCard: id, SurfaceHash: c.SurfaceHash, Verdict: string(c.Verdict), AuditedAt: c.AuditedAt, Card: data, UploadedBy: v.Operator.Name,
		})
		if err != nil {
			return err
		}
		// Uploads that overlap can leave a few too many, which the next one drops.
		rows, err := q.ListSafetyCards(v.Context(), db.ListSafetyCardsParams{Game: v.Game.ID, PageSize: 2 * keptCards})
		for i := keptCards; i < len(rows) && err == nil; i++ {
			_, err = q.DeleteSafetyCard(v.Context(), db.DeleteSafetyCardParams{Game: v.Game.ID, ID: rows[i].ID})
		}
		return err
	})
	if err != nil {
		return err
	}
	return v.Done("The Safety Card is stored.", v.Path("safety", "cards", id))
}

func (s section) remove(v *console.Visit) error {
	removed, err := s.store.For(v.Tenant).DeleteSafetyCard(v.Context(), db.DeleteSafetyCardParams{Game: v.Game.ID, ID: v.Param("card")})
	if err != nil {
		return err
	} else if removed == 0 {
		return errNoCard
	}
	return v.Done("The Safety Card is removed.", v.Path("safety"))
}
