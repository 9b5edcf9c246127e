package studioapi

import (
	"connectrpc.com/connect/v2"
	"github.com/go-chi/chi/v5"
)

func mountMatchLog(_ chi.Router, _ *connect.Server, _ Deps) {}
