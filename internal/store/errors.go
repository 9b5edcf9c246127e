package store

import (
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/seatline/seatline/internal/fault"
)

// SQLSTATE codes.
const (
	badCharacter    = "22021"
	badJSONEscape   = "22P05"
	uniqueViolation = "23505"
	limitExceeded   = "54000"
)

// IsNotFound reports whether a query for one row found none that this tenant can see.
func IsNotFound(err error) bool { return errors.Is(err, pgx.ErrNoRows) }

// IsUnique reports whether err is a violation of the named unique constraint or index.
func IsUnique(err error, constraint string) bool {
	e, ok := errors.AsType[*pgconn.PgError](err)
	return ok && e.Code == uniqueViolation && e.ConstraintName == constraint
}

// blameInput turns PostgreSQL's refusal of a caller's text into that caller's error.
func blameInput(err error) error {
	e, ok := errors.AsType[*pgconn.PgError](err)
	switch {
	case !ok:
		return err
	case e.Code == badCharacter, e.Code == badJSONEscape:
		return fault.New(fault.Invalid, "text must be valid UTF-8 with no NUL character").Because(err)
	case e.Code == limitExceeded && e.ConstraintName != "":
		return fault.New(fault.Invalid, "a name or id is too long").Because(err)
	}
	return err
}
