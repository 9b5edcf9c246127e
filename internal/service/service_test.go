package service_test

import (
	"io"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/service"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

func TestAnAgentPlaysAMatchOnEachCarrier(t *testing.T) {
	for _, carrier := range []game.Carrier{game.WebSocket, game.GRPC, game.Unary} {
		t.Run(string(carrier), func(t *testing.T) {
			t.Parallel()
			s := servicetest.Start(t)
			studio := s.Studio("acme").Via(s.API, carrier)
			ada := studio.Commander("ada")
			agent, match := ada.Agent(), studio.Play(ada.Seat("red", "lead"))
			agent.Begin()
			assert.JSONEq(t, `{"acks":[{"ok":true},{"ok":true}]}`, agent.OK("game_act", servicetest.Add(3, 4)).Text)
			assert.EqualValues(t, 7, agent.OK("game_observe", nil).Get("observation.score"))
			agent.OK("game_act", servicetest.Finish())
			assert.EqualValues(t, 7, agent.WaitFor("outcome", "win").Get("report.score"))
			assert.Equal(t, "final", match.End().GetDisposition())
		})
	}
}

func TestAMatchOutlivesARestartOfTheAPI(t *testing.T) {
	t.Parallel()
	s := servicetest.Start(t)
	studio := s.Studio("acme")
	ada := studio.Commander("ada")
	agent, match := ada.Agent(), studio.Play(ada.Seat("red", "lead"))
	agent.Begin()
	agent.OK("game_act", servicetest.Add(3))
	s.API.Stop()
	s.API.Start()
	servicetest.Eventually(t, "the game is back", func() bool { return agent.Call("game_observe", nil).Code == "" })
	agent.OK("game_act", servicetest.Add(4))
	assert.JSONEq(t, `{"score":7}`, match.Win("red").GetTeams()[0].GetReport())
}

func get(t *testing.T, address string) (status int, body string) {
	res, err := servicetest.HTTP.Get(address)
	require.NoError(t, err)
	defer res.Body.Close()
	text, err := io.ReadAll(res.Body)
	require.NoError(t, err)
	return res.StatusCode, string(text)
}

func TestAnAPINeedsOnlyTheDatabaseToBeReady(t *testing.T) {
	t.Parallel()
	s := servicetest.New(t)
	api := s.AddAPI()
	_, body := get(t, api.URL+"/readyz")
	assert.JSONEq(t, `{"ready":true,"checks":{"postgres":true,"workers":false}}`, body)

	s.Store.Close()
	status, body := get(t, api.URL+"/readyz")
	assert.Equal(t, http.StatusServiceUnavailable, status)
	assert.Contains(t, body, `"postgres":false`)
	status, _ = get(t, api.URL+"/healthz")
	assert.Equal(t, http.StatusOK, status)
}

func TestAnOriginHasOnlyASchemeAndAHost(t *testing.T) {
	for address, ok := range map[string]bool{
		"https://play.example": true, "http://10.0.0.1:8081/": true,
		"play.example": false, "ftp://play.example": false, "https://play.example/api": false,
		"https://play.example?a=b": false, "https://me@play.example": false,
	} {
		u, err := url.Parse(address)
		require.NoError(t, err)
		assert.Equal(t, ok, service.CheckOrigin(u) == nil, address)
	}
}
