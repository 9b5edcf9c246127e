package signin_test

import (
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/ephemeral"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/owners"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/internal/signin"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/tenants"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

var home = netip.MustParseAddr("192.0.2.1")

type rig struct {
	*signin.Service
	t      *testing.T
	studio *servicetest.Studio
	player signin.Player
	admin  *pgx.Conn
}

func start(t *testing.T) rig {
	t.Parallel()
	s := servicetest.Start(t)
	studio := s.Studio("acme")
	admin, err := pgx.Connect(t.Context(), s.DatabaseURL)
	require.NoError(t, err)
	t.Cleanup(func() { _ = admin.Close(t.Context()) })
	return rig{
		&signin.Service{Store: s.Store, Tenants: tenants.New(s.Store), Limits: s.Ephemeral, CodeKey: s.Secret}, t, studio,
		signin.Player{Owner: owners.Owner{Tenant: studio.Tenant, Game: servicetest.GameID, ID: "p1"}}, admin,
	}
}

func (r rig) token(o owners.Owner) string {
	session, err := r.CreateToken(r.t.Context(), o, 0)
	require.NoError(r.t, err)
	return session.Token
}

func (r rig) works(token string) bool {
	_, err := r.Authenticate(r.t.Context(), token)
	require.True(r.t, err == nil || fault.Is(err, fault.BadToken), err)
	return err == nil
}

func (r rig) invite() (code, link string) {
	made, err := r.CreateSignIn(r.t.Context(), r.player)
	require.NoError(r.t, err)
	_, link, _ = strings.Cut(made.Link, "token=")
	return made.Code, link
}

func (r rig) spends(code string) bool {
	_, err := r.SpendCode(r.t.Context(), r.player.Tenant, r.player.Game, code, home)
	require.True(r.t, err == nil || fault.Is(err, fault.BadToken), err)
	return err == nil
}

func (r rig) sql(query string) (rows int64) {
	tag, err := r.admin.Exec(r.t.Context(), query)
	require.NoError(r.t, err)
	return tag.RowsAffected()
}

func TestATokenStandsForOneOwnerAndNothingElseDoes(t *testing.T) {
	r := start(t)
	token := r.token(r.player.Owner)
	o, err := r.Authenticate(t.Context(), token)
	require.NoError(t, err)
	assert.Equal(t, r.player.Owner, o)

	_, link := r.invite()
	for _, other := range []string{"", link, r.studio.Key, r.studio.Commander("c").Token, strings.Replace(token, "_test_", "_live_", 1)} {
		assert.False(t, r.works(other), other)
	}
}

func TestWhatHasExpiredIsRefusedAndClearedAway(t *testing.T) {
	r := start(t)
	token := r.token(r.player.Owner)
	code, link := r.invite()
	r.sql("UPDATE sign_ins SET expires_at = expires_at - interval '5 minutes'; UPDATE owner_sessions SET expires_at = expires_at - interval '1 hour'")
	assert.False(t, r.works(token))
	assert.False(t, r.spends(code))
	_, err := r.PeekLink(t.Context(), r.player.Tenant, r.player.Game, link)
	assert.True(t, fault.Is(err, fault.BadToken))

	r.player.ID = "p2"
	r.token(r.player.Owner)
	r.invite()
	assert.Zero(t, r.sql("SELECT FROM sign_ins WHERE owner = 'p1' UNION ALL SELECT FROM owner_sessions WHERE owner = 'p1'"))
}

func TestRevokingEndsOneOwnersSessionsAndSignIn(t *testing.T) {
	r := start(t)
	other := r.player.Owner
	other.ID = "p2"
	mine, theirs := r.token(r.player.Owner), r.token(other)
	code, _ := r.invite()
	require.NoError(t, r.Revoke(t.Context(), r.player.Owner))
	assert.False(t, r.works(mine))
	assert.False(t, r.spends(code))
	assert.True(t, r.works(theirs))
}

func TestABackendsTokensDoNotPushABrowserOut(t *testing.T) {
	r := start(t)
	browser, err := r.Admit(t.Context(), r.player)
	require.NoError(t, err)
	first := r.token(r.player.Owner)
	for range 99 {
		r.token(r.player.Owner)
	}
	assert.False(t, r.works(first))
	assert.True(t, r.works(browser.Token))
}

func TestASignInIsSpentOnce(t *testing.T) {
	r := start(t)
	replaced, _ := r.invite()
	code, link := r.invite()
	assert.False(t, r.spends(replaced))
	_, err := r.SpendCode(t.Context(), r.player.Tenant, "another-game", code, home)
	assert.True(t, fault.Is(err, fault.BadToken))

	var sessions atomic.Int32
	var racing sync.WaitGroup
	for i := range 8 {
		racing.Go(func() {
			var err error
			if i%2 == 0 {
				_, err = r.SpendCode(t.Context(), r.player.Tenant, r.player.Game, code, home)
			} else {
				_, err = r.SpendLink(t.Context(), r.player.Tenant, r.player.Game, link)
			}
			if err == nil {
				sessions.Add(1)
			}
		})
	}
	racing.Wait()
	assert.EqualValues(t, 1, sessions.Load())
}

func TestACodeSurvivesTyping(t *testing.T) {
	r := start(t)
	code, _ := r.invite()
	for !strings.ContainsAny(code, "01") {
		code, _ = r.invite()
	}
	assert.True(t, r.spends(" "+strings.NewReplacer("-", " – ", "0", "o", "1", "l").Replace(strings.ToLower(code))))
}

func TestGuessingIsLimitedAndLocksNobodyOutForLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limits, err := ephemeral.Open(t.Context(), "", nil)
		require.NoError(t, err)
		s, acme := &signin.Service{Limits: limits}, store.Tenant{Studio: "acme"}
		tries := func(tenant store.Tenant, n int, from func(i byte) netip.Addr) (allowed int) {
			for i := range n {
				if s.AllowCode(t.Context(), tenant, from(byte(i))) == nil {
					allowed++
				}
			}
			return allowed
		}
		oneSite := func(i byte) netip.Addr { return netip.AddrFrom16([16]byte{0x20, 0x01, 0x0d, 0xb8, 6: i, 15: i}) }
		many := func(i byte) netip.Addr { return netip.AddrFrom4([4]byte{192, 0, 2, i}) }

		assert.Equal(t, 10, tries(acme, 1000, oneSite))
		assert.Equal(t, 190, tries(acme, 256, many), "refused tries took nothing from the tenant")
		assert.Equal(t, 200, tries(store.Tenant{Studio: "rival"}, 256, many))
		time.Sleep(time.Second)
		assert.Equal(t, 20, tries(acme, 256, many))
		time.Sleep(5500 * time.Millisecond)
		assert.Equal(t, 1, tries(acme, 1000, oneSite))
	})
}
