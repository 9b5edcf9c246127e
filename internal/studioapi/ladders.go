package studioapi

import (
	"connectrpc.com/connect/v2"
)

func mountLadders(_ *connect.Server, _ Deps) {}
