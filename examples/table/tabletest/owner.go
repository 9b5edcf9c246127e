package tabletest

import (
	"bytes"
	"io"
	"net/http"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/service/servicetest"
)

// Caller calls the API as curl would, with one credential.
type Caller struct{ URL, Token string }

// OwnerOf returns a caller with an owner's token.
func OwnerOf(t testing.TB, s *servicetest.Service, studio *servicetest.Studio, game, owner string) Caller {
	minted := Caller{s.API.URL, studio.Key}.OK(t, "SignInService/CreateOwnerToken", servicetest.Args{"game": game, "owner": owner})
	return Caller{s.API.URL, minted.Get("token").(string)}
}

// Call calls a method such as "OwnerService/GetConsole". A refusal's code is in the result.
func (c Caller) Call(t testing.TB, method string, body servicetest.Args) (result servicetest.Result) {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, c.URL+"/seatline.v1."+method, bytes.NewReader(Encode(t, body)))
	require.NoError(t, err)
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Authorization", "Bearer "+c.Token)
	res, err := servicetest.HTTP.Do(req)
	require.NoError(t, err)
	defer res.Body.Close()
	text, err := io.ReadAll(res.Body)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &result.Value), "%s: %s", method, text)
	if result.Text = string(text); res.StatusCode != http.StatusOK {
		result.Code = result.Get("code").(string)
	}
	return result
}

// OK is Call for a call that must succeed.
func (c Caller) OK(t testing.TB, method string, body servicetest.Args) servicetest.Result {
	t.Helper()
	result := c.Call(t, method, body)
	require.Empty(t, result.Code, "%s: %s", method, result.Text)
	return result
}
