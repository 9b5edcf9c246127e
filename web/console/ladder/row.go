package ladder

import (
	"math"
	"slices"
	"strconv"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matchlog"
	"github.com/seatline/seatline/internal/matchlog/entry"
	"github.com/seatline/seatline/web/console"
)

type rowView struct {
	entry.Signed
	proof matchlog.Proof
	// match has the newest of the match's rows, and verdict is the one that holds now.
	match   rowsView
	verdict entry.Verdict
	facts   *entry.Result
}

// findRow reads the row that the path names.
func (s *section) findRow(v *console.Visit) (entry.Signed, error) {
	missing := fault.New(fault.NotFound, "the log has no such row")
	index, err := strconv.ParseInt(v.Param("index"), 10, 64)
	if err != nil || index < 0 || index == math.MaxInt64 {
		return entry.Signed{}, missing
	}
	rows, err := s.log.List(v.Context(), v.Tenant, v.Game.ID, matchlog.Filter{Below: index + 1, Sealed: true}, 1)
	if err != nil {
		return entry.Signed{}, err
	} else if len(rows) == 0 || rows[0].Index != index {
		return entry.Signed{}, missing
	}
	return rows[0], nil
}

func (s *section) row(v *console.Visit, problem error) (err error) {
	ctx, view := v.Context(), rowView{}
	if view.Signed, err = s.findRow(v); err != nil {
		return err
	}
	if _, view.proof, err = s.log.ProveInclusion(ctx, v.Tenant, v.Game.ID, view.Index, 0); err != nil {
		return err
	}
	rows, err := s.log.List(ctx, v.Tenant, v.Game.ID, matchlog.Filter{Match: view.Match}, console.PageSize)
	if err != nil {
		return err
	}
	if view.match, err = s.describe(v, rows); err != nil {
		return err
	}
	view.verdict, view.facts = rows[0].Verdict, view.Result
	if i := slices.IndexFunc(rows, func(row entry.Signed) bool { return row.Result != nil }); view.facts == nil && i >= 0 {
		view.facts = rows[i].Result
	}
	return v.Render(console.Page{Title: "Row " + console.Count(view.Index), Problem: problem}, rowPage(v, view))
}

func (s *section) amend(v *console.Visit) error {
	row, err := s.findRow(v)
	if err != nil {
		return err
	}
	v.Target(row.Match)
	weight, err := strconv.ParseFloat(v.Form("weight"), 64)
	if err != nil {
		return s.row(v, fault.New(fault.Invalid, "the weight must be a number, such as 1 or 0.5"))
	}
	verdict := &pb.Verdict{Rated: new(v.Form("rated") != ""), Pool: new(v.Form("pool")), Weight: &weight}
	holds, err := s.log.Amend(v.Context(), v.Tenant, row.Match, verdict, v.Form("reason"))
	if err != nil {
		return s.row(v, err)
	}
	return v.Done("This row holds the match's verdict. The ladders follow it.", rowPath(v, holds.Index))
}

func rowPath(v *console.Visit, index int64) string {
	return v.Path(name, "log", strconv.FormatInt(index, 10))
}

// typed is what the amendment's form has in a field: what was refused, or else the verdict's own.
func typed(v *console.Visit, field, otherwise string) string {
	if len(v.R.PostForm) > 0 {
		return v.Form(field)
	}
	return otherwise
}
