package lobby

import (
	"context"
	"strconv"
	"strings"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// A page is whole chunks, and ends with the one that takes it past this size.
const (
	recordPageBytes  = 1 << 20
	recordPageChunks = 64
)

// Record returns one page of what is stored of a match's record.
func (s *Service) Record(ctx context.Context, t store.Tenant, req *pb.GetRecordRequest) (*pb.GetRecordResponse, error) {
	var first int64
	id, pageToken := req.GetMatch(), req.GetPageToken()
	if pageToken != "" {
		var err error
		if first, err = strconv.ParseInt(pageToken, 10, 64); err != nil {
			return nil, fault.New(fault.Invalid, "pageToken must be the nextPageToken of an earlier page")
		}
	} else if req.GetCheckpoint() != 0 {
		from, err := s.Checkpoint(ctx, t, id, req.GetCheckpoint())
		if err != nil {
			return nil, err
		}
		first = from.First
	}
	row, _, err := s.find(ctx, t, id)
	if err != nil {
		return nil, err
	}
	snapshot, err := Snapshot(row)
	if err != nil {
		return nil, err
	}
	chunks, err := s.Store.For(t).ListRecordChunks(ctx, db.ListRecordChunksParams{Match: id, First: first, PageSize: recordPageChunks + 1})
	// Pages begin where chunks do, so another first chunk means that the window has rolled past this one.
	if first > 0 && len(chunks) > 0 && chunks[0].First != first {
		return nil, fault.New(fault.Conflict, "that part of the record is no longer kept; begin again at a newer checkpoint")
	}
	page, size := &pb.GetRecordResponse{Incomplete: snapshot.Incomplete}, 0
	for i, chunk := range chunks {
		if i == recordPageChunks || size >= recordPageBytes {
			page.NextPageToken = strconv.FormatInt(chunk.First, 10)
			break
		}
		page.Entries = append(page.Entries, strings.Split(strings.TrimSuffix(chunk.Entries, "\n"), "\n")...)
		size += len(chunk.Entries)
	}
	return page, err
}
