package matchlog_test

import (
	"testing"

	"connectrpc.com/connect/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
)

func TestMatchesWaitForAMasterKeyAndAreThenLoggedOnce(t *testing.T) {
	t.Parallel()
	w := join(t, servicetest.Start(t), "acme")
	var ids []string
	for range 8 {
		ids = append(ids, w.aborted("ann", "bob"))
	}
	assert.EqualValues(t, 8, w.log().GetWaiting())
	assert.Contains(t, w.log().GetBlocked(), "--master-key")
	refused(t, w.Logs().RotateLogKey, &pb.RotateLogKeyRequest{}, connect.CodeFailedPrecondition, "--master-key")
	assert.EqualValues(t, 8, ok(t, w.Logs().EraseFromLog, &pb.EraseFromLogRequest{Owner: "ann"}).GetPending())

	// Two apis work the queue, while calls that skip it sign the same matches.
	w.service.AddAPI(servicetest.Signing)
	w.service.API = w.service.AddAPI(servicetest.Signing)
	failures := make(chan error)
	for _, id := range append(ids[:4:4], ids[:4]...) {
		go func() {
			_, err := w.Logs().AmendVerdict(t.Context(), &pb.AmendVerdictRequest{Match: id, Verdict: &pb.Verdict{Rated: new(false)}})
			failures <- err
		}()
	}
	for range 8 {
		assert.NoError(t, <-failures)
	}
	servicetest.Eventually(t, "all are signed", func() bool { return w.log().GetWaiting() == 0 })
	report := w.verify(nil)
	assert.Equal(t, []int64{8, 16, 4}, []int64{report.Matches, report.Entries, report.Amendments})
	assert.Len(t, report.Keys, 1)
	assert.Empty(t, w.log().GetBlocked())
}

func TestAFailedAppendLeavesNothingAndIsTriedAgain(t *testing.T) {
	w := start(t)
	require.NoError(t, w.admin(`ALTER TABLE log_rows ADD CONSTRAINT fails CHECK (position <> 1)`))
	id := w.aborted("ann", "bob")
	servicetest.Eventually(t, "it has failed", func() bool { return w.log().GetBlocked() != "" })
	assert.Zero(t, w.log().GetSize(), "not even the first of its two entries")

	require.NoError(t, w.admin(`ALTER TABLE log_rows DROP CONSTRAINT fails`))
	assert.Len(t, w.Logged(id), 2)
	assert.EqualValues(t, 2, w.verify(nil).Sealed)
}

func TestOneTenantsLostKeyHoldsUpNoOtherAndRotationMendsIt(t *testing.T) {
	w := start(t)
	other := join(t, w.service, "other")
	ok(t, w.Logs().RotateLogKey, &pb.RotateLogKeyRequest{})
	require.NoError(t, w.admin(`UPDATE log_keys SET sealed = 'under another master key'`))
	stuck := w.aborted("ann")
	other.Logged(other.aborted("ann"))
	servicetest.Eventually(t, "it says why", func() bool { return w.log().GetBlocked() != "" })
	assert.Contains(t, w.log().GetBlocked(), "RotateLogKey")
	assert.Empty(t, other.log().GetBlocked())

	key := ok(t, w.Logs().RotateLogKey, &pb.RotateLogKeyRequest{}).GetKey()
	assert.Equal(t, key.GetId(), w.Logged(stuck)[0].KeyID)
}
