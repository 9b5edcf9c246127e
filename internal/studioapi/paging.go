package studioapi

import (
	"cmp"
	"encoding/base64"

	"github.com/seatline/seatline/internal/fault"
)

const (
	defaultPageSize = 50
	maxPageSize     = 200
)

type pagedRequest interface {
	GetPageSize() int32
	GetPageToken() string
}

// paged serves one page of a list. Fetch returns up to limit items after a cursor, which is empty
// for the first page.
func paged[T any](req pagedRequest, cursor func(T) string, fetch func(after string, limit int32) ([]T, error)) (items []T, nextToken string, err error) {
	size := cmp.Or(req.GetPageSize(), defaultPageSize)
	if size < 1 || size > maxPageSize {
		return nil, "", fault.New(fault.Invalid, "pageSize must be 1 to %d", maxPageSize)
	}
	after, err := base64.RawURLEncoding.DecodeString(req.GetPageToken())
	if err != nil {
		return nil, "", fault.New(fault.Invalid, "pageToken must be the nextPageToken of an earlier page")
	}
	// One more than fits shows whether another page follows.
	if items, err = fetch(string(after), size+1); err != nil || len(items) <= int(size) {
		return items, "", err
	}
	return items[:size], base64.RawURLEncoding.EncodeToString([]byte(cursor(items[size-1]))), nil
}

// each turns a list into its messages.
func each[T, M any](items []T, message func(T) M) []M {
	messages := make([]M, len(items))
	for i, item := range items {
		messages[i] = message(item)
	}
	return messages
}
