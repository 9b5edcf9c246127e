package tenants

import (
	"context"
	"encoding/json"
	"time"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// FreeText is a field in which an agent could read a sentence.
type FreeText struct {
	Field string
	// These are zero until the environment attests that the field never holds another player's text.
	AttestedBy, AttesterName string
	AttestedAt               time.Time
}

func freeText(ctx context.Context, q *db.Queries, m *manifest.Manifest) ([]FreeText, error) {
	rows, err := q.ListAttestations(ctx, db.ListAttestationsParams{Game: m.ID, Version: m.Version})
	if err != nil {
		return nil, err
	}
	given := make(map[string]db.ListAttestationsRow, len(rows))
	for _, row := range rows {
		given[row.Field] = row
	}
	return convert(m.FreeText(), func(field string) FreeText {
		return FreeText{Field: field, AttestedBy: given[field].Author, AttesterName: given[field].AuthorName, AttestedAt: given[field].AttestedAt}
	}), nil
}

// attest records the caller's word on the named fields. In live, it must leave no field out.
func attest(ctx context.Context, q *db.Queries, t store.Tenant, by Author, m *manifest.Manifest, named []string) error {
	fields, err := freeText(ctx, q, m)
	if err != nil {
		return err
	}
	covered := make(map[string]bool, len(fields))
	for _, f := range fields {
		covered[f.Field] = f.AttestedBy != ""
	}
	for i, field := range named {
		if _, exists := covered[field]; !exists {
			return fault.New(fault.Invalid, "attest[%d] is not one of this version's free-text fields, which are %s", i, asJSON(m.FreeText()))
		}
		covered[field] = true
	}

	var missing []string
	for _, f := range fields {
		if !covered[f.Field] {
			missing = append(missing, f.Field)
		}
	}
	if t.Env == store.Live && len(missing) > 0 {
		return fault.New(fault.Conflict, "agents can read free text in this version. To go live, attest that each of "+
			"these fields never holds another player's text, by listing it in attest: %s", asJSON(missing))
	}
	return q.Attest(ctx, db.AttestParams{Game: m.ID, Version: m.Version, Fields: named, Author: by.ID, AuthorName: by.Name})
}

// asJSON writes a list in the form that the caller would send back.
func asJSON(fields []string) []byte {
	text, _ := json.Marshal(append([]string{}, fields...))
	return text
}
