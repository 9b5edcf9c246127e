package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

type object = map[string]any

var keepAlive = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 1000}}

// agent is the least MCP client that both the service and mcp-baseline.mjs answer, so that the load costs little.
type agent struct{ url, token, session string }

func (a *agent) send(ctx context.Context, method string, params object) (result object, err error) {
	body, _ := json.Marshal(object{"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, a.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header = http.Header{
		"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
		"Authorization": {"Bearer " + a.token}, "Mcp-Protocol-Version": {"2025-11-25"},
	}
	if a.session != "" {
		req.Header.Set("Mcp-Session-Id", a.session)
	}
	res, err := keepAlive.Do(req)
	if err != nil {
		return nil, err
	}
	defer res.Body.Close()
	a.session = res.Header.Get("Mcp-Session-Id")
	var reply struct{ Result object }
	if body, err = io.ReadAll(res.Body); err != nil || json.Unmarshal(body, &reply) != nil || reply.Result == nil || reply.Result["isError"] == true {
		return nil, fmt.Errorf("%s: %s %.400s %w", method, res.Status, body, err)
	}
	return reply.Result, nil
}

func (a *agent) call(ctx context.Context, tool string, args object) (object, error) {
	result, err := a.send(ctx, "tools/call", object{"name": tool, "arguments": args})
	structured, _ := result["structuredContent"].(object)
	if structured["ok"] == false {
		err = fmt.Errorf("%s: %v", tool, structured)
	}
	return structured, err
}

// timed is call with its wall time, after a pause that keeps within the rate limit.
func (a *agent) timed(ctx context.Context, tool string, args object) (object, time.Duration, error) {
	if err := pause(ctx, 100*time.Millisecond); err != nil {
		return nil, 0, err
	}
	began := time.Now()
	result, err := a.call(ctx, tool, args)
	return result, time.Since(began), err
}

// commander makes a commander with all of a game's roles.
func (d *deployment) commander(ctx context.Context, game, name string) (*agent, error) {
	created, err := d.Commanders.CreateCommander(ctx, &pb.CreateCommanderRequest{Game: game, Owner: name, Name: name})
	return &agent{url: created.GetCommander().GetMcpUrl(), token: created.GetToken()}, err
}

// host registers a manifest with a module, and promotes it.
func (d *deployment) host(ctx context.Context, manifest []byte, module *pb.Module) error {
	registered, err := d.Games.RegisterManifest(ctx, &pb.RegisterManifestRequest{Manifest: string(manifest), Module: module})
	if err == nil {
		_, err = d.Games.PromoteVersion(ctx, &pb.PromoteVersionRequest{Game: registered.GetVersion().GetGame(), Version: registered.GetVersion().GetVersion()})
	}
	return err
}
