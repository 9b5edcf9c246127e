package operators_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/internal/store/storetest"
	"github.com/seatline/seatline/internal/tenants"
)

func TestMain(m *testing.M) { storetest.Main(m) }

type rig struct {
	*operators.Service
	t           *testing.T
	url, studio string
}

func start(t *testing.T) rig {
	url := storetest.URL(t)
	st := storetest.Open(t, url)
	studio, _, err := tenants.New(st).CreateStudio(t.Context(), "acme", "")
	require.NoError(t, err)
	return rig{&operators.Service{Store: st}, t, url, studio.ID}
}

func (r rig) join(name string) (id, key string, session operators.Session) {
	made, err := r.Invite(r.t.Context(), r.studio, name, operators.Admin, "")
	require.NoError(r.t, err)
	session, key, err = r.Accept(r.t.Context(), r.studio, made.Secret, operators.Account{}, "")
	require.NoError(r.t, err)
	return made.ID, key, session
}

func (r rig) exec(sql string) (changed int64, err error) {
	conn, err := pgx.Connect(r.t.Context(), r.url)
	require.NoError(r.t, err)
	defer conn.Close(r.t.Context())
	tag, err := conn.Exec(r.t.Context(), "SET ROLE seatline_app; SET seatline.studio = '"+r.studio+"'; "+sql)
	return tag.RowsAffected(), err
}

func TestOneAdminStaysWhenAllGoAtOnce(t *testing.T) {
	r := start(t)
	_, err := r.Invite(t.Context(), r.studio, "never came", operators.Admin, "")
	require.NoError(t, err)
	var ids []string
	for i := range 8 {
		id, _, _ := r.join(fmt.Sprint("admin", i))
		ids = append(ids, id)
	}
	var all sync.WaitGroup
	var refused atomic.Int64
	for i, id := range ids {
		all.Go(func() {
			var err error
			if i%2 == 0 {
				_, err = r.Remove(t.Context(), r.studio, id)
			} else {
				_, err = r.SetRole(t.Context(), r.studio, id, operators.Viewer)
			}
			if err != nil && assert.ErrorContains(t, err, "last admin") {
				refused.Add(1)
			}
		})
	}
	all.Wait()
	assert.EqualValues(t, 1, refused.Load())
}

func TestAnInvitationWorksOnceAndThingsLapse(t *testing.T) {
	r := start(t)
	made, err := r.Rescue(t.Context(), r.studio, "admin")
	require.NoError(t, err)
	var all sync.WaitGroup
	var accepted atomic.Int64
	for range 8 {
		all.Go(func() {
			if _, _, err := r.Accept(t.Context(), r.studio, made.Secret, operators.Account{}, ""); err == nil {
				accepted.Add(1)
			}
		})
	}
	all.Wait()
	assert.EqualValues(t, 1, accepted.Load())

	_, key, first := r.join("second")
	var last operators.Session
	for range 20 {
		_, err = r.Identify(t.Context(), first)
		require.NoError(t, err)
		last, err = r.SignInWithKey(t.Context(), key, "")
		require.NoError(t, err)
	}
	_, err = r.Identify(t.Context(), first)
	require.ErrorContains(t, err, "signed out", "the 21st session ends the first")

	again, err := r.Rescue(t.Context(), r.studio, "admin")
	require.NoError(t, err)
	assert.Equal(t, made.ID, again.ID)
	_, err = r.exec("UPDATE operators SET invitation_expires_at = now(); UPDATE operator_sessions SET expires_at = now()")
	require.NoError(t, err)
	_, _, err = r.Accept(t.Context(), r.studio, again.Secret, operators.Account{}, "")
	require.ErrorContains(t, err, "lapsed")
	_, err = r.Identify(t.Context(), last)
	require.ErrorContains(t, err, "signed out")
}

func TestTheServiceCannotRewriteTheTrail(t *testing.T) {
	r := start(t)
	r.join("admin")
	for _, sql := range []string{"DELETE FROM audit_entries", "TRUNCATE audit_entries", "UPDATE audit_entries SET actor = 'other'"} {
		_, err := r.exec(sql)
		require.ErrorContains(t, err, "permission denied")
	}
	changed, err := r.exec("UPDATE audit_entries SET target = 'other', outcome = NULL")
	require.NoError(t, err)
	assert.Zero(t, changed)
	entries, _, err := r.Trail(t.Context(), r.studio, operators.Filter{Limit: 10})
	require.NoError(t, err)
	require.Len(t, entries, 1)
	assert.Equal(t, operators.OK, entries[0].Outcome)
}

func TestAnAdminsInvitationsEndWithTheirRole(t *testing.T) {
	r, ctx := start(t), t.Context()
	stays, _, _ := r.join("stays")
	kept, err := r.Invite(ctx, r.studio, "new", operators.Viewer, stays)
	require.NoError(t, err)
	for name, end := range map[string]func(id string) (operators.Operator, error){
		"removed": func(id string) (operators.Operator, error) { return r.Remove(ctx, r.studio, id) },
		"demoted": func(id string) (operators.Operator, error) { return r.SetRole(ctx, r.studio, id, operators.Viewer) },
	} {
		goes, _, _ := r.join(name)
		link, err := r.InviteAgain(ctx, r.studio, stays, goes)
		require.NoError(t, err)
		_, err = end(goes)
		require.NoError(t, err)
		_, _, err = r.Accept(ctx, r.studio, link.Secret, operators.Account{}, "")
		require.ErrorContains(t, err, "withdrawn", name)
		_, err = r.InviteAgain(ctx, r.studio, stays, goes)
		require.ErrorContains(t, err, "only an admin", name)
	}
	_, err = r.Invited(ctx, r.studio, kept.Secret)
	require.NoError(t, err)
}

func TestASearchOfALongTrailGoesOnFromItsCursor(t *testing.T) {
	r := start(t)
	_, err := r.exec(`INSERT INTO audit_entries (id, environment, game, actor, actor_name, address, action, target)
		SELECT 'ae_' || (10000 + n), 'live', '', n::text, '', '', '', '' FROM generate_series(1, 5001) n`)
	require.NoError(t, err)
	entries, next, err := r.Trail(t.Context(), r.studio, operators.Filter{Actor: "1", Limit: 10})
	require.NoError(t, err)
	assert.Empty(t, entries)
	entries, next, err = r.Trail(t.Context(), r.studio, operators.Filter{Actor: "1", Limit: 10, Before: next})
	require.NoError(t, err)
	assert.Len(t, entries, 1)
	assert.Empty(t, next)
}
