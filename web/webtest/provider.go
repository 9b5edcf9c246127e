package webtest

import (
	"net"
	"testing"

	"github.com/oauth2-proxy/mockoidc"
	"github.com/stretchr/testify/require"
)

// Provider runs an OpenID provider on loopback.
func Provider(t testing.TB) *mockoidc.MockOIDC {
	key, err := mockoidc.DefaultKeypair()
	require.NoError(t, err)
	m, err := mockoidc.NewServer(key.PrivateKey)
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, m.Start(listener, nil))
	t.Cleanup(func() { _ = m.Shutdown() })
	return m
}
