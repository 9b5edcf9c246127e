package matchlog_test

import (
	"bytes"
	"fmt"
	"math"
	"net/http"
	"strings"
	"testing"

	"connectrpc.com/connect/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/mod/sumdb/tlog"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/matchlog"
	"github.com/seatline/seatline/internal/matchlog/entry"
	"github.com/seatline/seatline/internal/matchlog/logfile"
	"github.com/seatline/seatline/internal/service/servicetest"
)

const tally = servicetest.GameID

// fill appends matches of two entries, for the owners ann and bob, and returns the checkpoint after each.
func (w *world) fill(matches int) (all []entry.Checkpoint) {
	log := w.service.MatchLog()
	for range matches {
		w.made++
		var drafts []matchlog.Draft
		for i, owner := range []string{"ann", "bob"} {
			result := &entry.Result{Part: i + 1, Parts: 2, Game: tally, Entrant: entry.Entrant{Kind: entry.Commander, ID: fmt.Sprint("c_", i)}}
			drafts = append(drafts, matchlog.Draft{Row: entry.Row{Match: fmt.Sprint("m_", w.made), Result: result}, Private: entry.Private{Owner: owner}})
		}
		require.NoError(w.t, log.Append(w.t.Context(), w.Tenant, tally, drafts...))
		c, err := entry.ParseCheckpoint(w.log().GetCheckpoint())
		require.NoError(w.t, err)
		all = append(all, c)
	}
	return all
}

func hashes(proof [][]byte) (all []tlog.Hash) {
	for _, h := range proof {
		all = append(all, tlog.Hash(h))
	}
	return all
}

func TestProofsOutliveRotationAndErasure(t *testing.T) {
	w := start(t)
	checkpoints := w.fill(3)
	first := w.published()[0]
	second := ok(t, w.Logs().RotateLogKey, &pb.RotateLogKeyRequest{}).GetKey()
	checkpoints = append(checkpoints, w.fill(4)...)
	public := w.export(false)

	erased := ok(t, w.Logs().EraseFromLog, &pb.EraseFromLogRequest{Owner: "ann"})
	assert.Equal(t, []int64{7, 0}, []int64{erased.GetErased(), erased.GetPending()})
	assert.Equal(t, public, w.export(false))
	assert.NotContains(t, string(w.export(true)), `"ann"`)
	report := w.verify(&checkpoints[0])
	assert.Equal(t, []string{first.ID, second.GetId()}, report.Keys)
	assert.EqualValues(t, 7, report.Sealed, "bob's")
	assert.NotNil(t, ok(t, w.Logs().ListLogKeys, &pb.ListLogKeysRequest{}).GetKeys()[0].GetRetiredAt())
	require.NoError(t, w.admin(`DO $$ BEGIN ASSERT (SELECT array_agg(number) FROM log_keys WHERE sealed IS NOT NULL) = '{2}'; END $$`))

	for i, c := range checkpoints {
		for index := range c.Size {
			p := ok(t, w.Logs().ProveInclusion, &pb.ProveInclusionRequest{Game: tally, Index: index, Size: c.Size})
			assert.Equal(t, c.Note, p.GetCheckpoint())
			assert.NoError(t, tlog.CheckRecord(hashes(p.GetHashes()), c.Size, c.Root, index, tlog.RecordHash([]byte(p.GetRow().GetRow()))))
		}
		for _, old := range checkpoints[:i+1] {
			p := ok(t, w.Logs().ProveConsistency, &pb.ProveConsistencyRequest{Game: tally, OldSize: old.Size, Size: c.Size})
			assert.NoError(t, tlog.CheckTree(hashes(p.GetHashes()), c.Size, c.Root, old.Size, old.Root))
		}
	}
	for _, size := range []int64{-1, 3, 16, math.MaxInt64, math.MinInt64} {
		refused(t, w.Logs().ProveInclusion, &pb.ProveInclusionRequest{Game: tally, Size: size}, connect.CodeInvalidArgument, "the latest has 14")
	}
	refused(t, w.Logs().ProveInclusion, &pb.ProveInclusionRequest{Game: tally, Index: 14}, connect.CodeInvalidArgument, "0 to 13")
	refused(t, w.Logs().ProveConsistency, &pb.ProveConsistencyRequest{Game: tally}, connect.CodeInvalidArgument, "1 to 14")
}

func TestReadingAndListing(t *testing.T) {
	w := start(t)
	w.fill(3)
	rows, err := w.service.MatchLog().Read(t.Context(), w.Tenant, tally, 2, 3)
	require.NoError(t, err)
	assert.Len(t, rows, 4, "a page ends with a whole match")

	list := func(req *pb.ListLogRowsRequest) (indexes []int64) {
		for req.Game, req.PageSize = tally, 2; ; {
			page := ok(t, w.Logs().ListLogRows, req)
			for _, row := range page.GetRows() {
				indexes = append(indexes, row.GetIndex())
				assert.Equal(t, req.GetSealed(), row.GetSealed() != "")
			}
			if req.PageToken = page.GetNextPageToken(); req.PageToken == "" {
				return indexes
			}
		}
	}
	assert.Equal(t, []int64{5, 4, 3, 2, 1, 0}, list(&pb.ListLogRowsRequest{}))
	assert.Equal(t, []int64{4, 2, 0}, list(&pb.ListLogRowsRequest{Entrant: "c_0", Sealed: true}))
	assert.Equal(t, []int64{3, 2}, list(&pb.ListLogRowsRequest{Match: "m_2"}))
	assert.Equal(t, []int64{3}, list(&pb.ListLogRowsRequest{Match: "m_2", Entrant: "c_1"}))
	refused(t, w.Logs().ListLogRows, &pb.ListLogRowsRequest{Game: tally, PageToken: "eA"}, connect.CodeInvalidArgument, "pageToken")
	refused(t, w.Logs().GetLog, &pb.GetLogRequest{Game: "none"}, connect.CodeNotFound, "game")

	other := join(t, w.service, "other")
	assert.Empty(t, ok(t, other.Logs().ListLogRows, &pb.ListLogRowsRequest{Game: tally, Match: "m_2"}).GetRows())
	assert.Zero(t, ok(t, other.Logs().EraseFromLog, &pb.EraseFromLogRequest{Owner: "ann"}).GetErased())
	refused(t, other.Logs().AmendVerdict, &pb.AmendVerdictRequest{Match: "m_2", Verdict: &pb.Verdict{Weight: new(2.0)}}, connect.CodeNotFound, "no such match")
	refused(t, other.Logs().ProveInclusion, &pb.ProveInclusionRequest{Game: tally}, connect.CodeFailedPrecondition, "empty")
	status, _ := w.get(strings.Replace(w.log().GetKeysUrl(), "acme", "nobody", 1))
	assert.Equal(t, http.StatusNotFound, status)
}

func TestAmendments(t *testing.T) {
	w := start(t)
	amend, id := w.Logs().AmendVerdict, w.aborted("ann", "bob")
	for range 2 {
		ok(t, amend, &pb.AmendVerdictRequest{Match: id, Verdict: &pb.Verdict{Rated: new(false)}, Reason: "desync"})
	}
	last := ok(t, amend, &pb.AmendVerdictRequest{Match: id, Verdict: &pb.Verdict{Pool: new("cup")}}).GetRow()
	rows := w.Logged(id)
	require.Len(t, rows, 4, "the repeat added none")
	assert.Equal(t, entry.Verdict{Rated: true, Pool: entry.DefaultPool, Weight: 1}, rows[0].Verdict)
	assert.Equal(t, &entry.Amendment{First: 0, Count: 2, Reason: "desync"}, rows[2].Amends)
	assert.Equal(t, entry.Verdict{Pool: "cup", Weight: 1}, rows[3].Verdict)
	assert.Equal(t, rows[3].Digest, last.GetDigest())

	rate, selfPlay := &pb.Verdict{Rated: new(true)}, w.aborted("ann", "ann")
	refused(t, amend, &pb.AmendVerdictRequest{Match: selfPlay, Verdict: rate}, connect.CodeFailedPrecondition, "never be rated")
	assert.False(t, w.Logged(selfPlay)[0].Verdict.Rated)
	refused(t, amend, &pb.AmendVerdictRequest{Match: w.Create().GetId(), Verdict: rate}, connect.CodeFailedPrecondition, "not ended")
	refused(t, amend, &pb.AmendVerdictRequest{Match: w.aborted(), Verdict: rate}, connect.CodeFailedPrecondition, "no entry")
	refused(t, amend, &pb.AmendVerdictRequest{Match: id, Verdict: rate, Reason: "Ann cheated"}, connect.CodeInvalidArgument, "reason")
	refused(t, amend, &pb.AmendVerdictRequest{Match: id}, connect.CodeInvalidArgument, "verdict")
	for _, bad := range []*pb.Verdict{{Pool: new("")}, {Pool: new("Cup <b>")}, {Weight: new(0.0)}, {Weight: new(11.0)}, {Weight: new(math.NaN())}} {
		refused(t, amend, &pb.AmendVerdictRequest{Match: id, Verdict: bad}, connect.CodeInvalidArgument, "verdict.")
		refused(t, w.Matches.CreateMatch, &pb.CreateMatchRequest{Game: tally, Verdict: bad}, connect.CodeInvalidArgument, "verdict.")
	}
	assert.EqualValues(t, 2, w.verify(nil).Amendments)
}

func TestOnlyASuperuserCanRewriteTheLogAndItShows(t *testing.T) {
	w := start(t)
	latest := w.fill(3)[2]
	for _, sql := range []string{
		"UPDATE log_rows SET body = ''", "DELETE FROM log_rows", "TRUNCATE log_rows",
		"UPDATE log_keys SET public_key = ''", "DELETE FROM log_keys", "UPDATE log_sealed SET part = ''",
	} {
		assert.ErrorContains(t, w.admin("SET LOCAL ROLE seatline_app; "+sql), "permission denied", sql)
	}
	log := w.service.MatchLog()
	_, err := log.Verify(t.Context(), w.Tenant, tally)
	require.NoError(t, err)

	require.NoError(t, w.admin("DELETE FROM log_rows WHERE position >= 4"))
	_, err = logfile.Verify(bytes.NewReader(w.export(false)), logfile.Trust{Since: &latest})
	require.ErrorContains(t, err, "rolled back")

	// Each of these comes before the last one's damage.
	for _, damage := range [][2]string{
		{"UPDATE log_rows SET body = '{' WHERE position = 3", "row 3 (line 5): it was cut or changed"},
		{"DELETE FROM log_rows WHERE position = 1", "row 1 (line 3): it was dropped"},
		{"UPDATE log_sealed SET part = '{}' WHERE owner = 'ann'", "row 0 (line 2): its sealed part was changed"},
		{"UPDATE log_rows SET body = replace(body, 'c_0', 'c_9')", "row 0 (line 2): it was changed"},
	} {
		require.NoError(t, w.admin(damage[0]))
		_, err = log.Verify(t.Context(), w.Tenant, tally)
		assert.ErrorContains(t, err, damage[1])
	}
	require.NoError(t, w.admin("UPDATE log_rows SET hashes = (SELECT string_agg(sha256(''), '') FROM generate_series(1, 3))"))
	assert.ErrorContains(t, log.Append(t.Context(), w.Tenant, tally, matchlog.Draft{}), "damaged", "no new checkpoint vouches for another tree")
}
