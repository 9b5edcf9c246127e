package web

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALoopbackHostFromAnotherMachineIsNotDirect(t *testing.T) {
	assert.True(t, Direct(&http.Request{Host: "localhost:8787", RemoteAddr: "[::1]:50000"}))
	assert.False(t, Direct(&http.Request{Host: "localhost:8787", RemoteAddr: "192.0.2.1:50000"}))
}
