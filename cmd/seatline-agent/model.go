package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/seatline/seatline/internal/bridge"
	"github.com/seatline/seatline/internal/runner"
	"github.com/seatline/seatline/internal/runner/anthropic"
	"github.com/seatline/seatline/internal/runner/model"
	"github.com/seatline/seatline/internal/runner/openai"
	"github.com/seatline/seatline/internal/runner/script"
)

var homes = map[string]string{"anthropic": "https://api.anthropic.com", "openai": "https://api.openai.com/v1"}

type modelFlags struct {
	Provider  string `xor:"provider" placeholder:"anthropic|openai" help:"The key is in ANTHROPIC_API_KEY or OPENAI_API_KEY. Any compatible server is openai."`
	Script    string `xor:"provider" placeholder:"FILE" help:"Take the turns from this JSON file, with no model."`
	Model     string `placeholder:"NAME" help:"The provider's name for it. A script's is \"scripted\" by default."`
	BaseURL   string `placeholder:"URL" help:"Default: ANTHROPIC_BASE_URL or OPENAI_BASE_URL, or else the provider's own."`
	Context   int64  `default:"100000" help:"The most tokens that one call may hold."`
	MaxOutput int64  `placeholder:"N" help:"The most tokens in one reply. Default: 16000, or a quarter of the context if that is less."`

	PriceInput      *float64 `placeholder:"USD" help:"For a million tokens, as are all prices."`
	PriceOutput     *float64 `placeholder:"USD"`
	PriceCacheRead  *float64 `placeholder:"USD" help:"Default: the input's price."`
	PriceCacheWrite *float64 `placeholder:"USD" help:"Default: 1.25 times the input's price."`
}

func (f modelFlags) runner(p process) (r runner.Runner, err error) {
	r = runner.Runner{Model: f.Model, Window: f.Context, MaxOutput: cmp.Or(f.MaxOutput, min(16_000, f.Context/4)), Progress: p.stderr, Sleep: p.sleep}
	if f.PriceInput != nil && f.PriceOutput != nil {
		r.Prices = &runner.Prices{
			Input: *f.PriceInput, Output: *f.PriceOutput,
			CacheRead: *cmp.Or(f.PriceCacheRead, f.PriceInput), CacheWrite: *cmp.Or(f.PriceCacheWrite, new(*f.PriceInput*1.25)),
		}
	} else if cmp.Or(f.PriceInput, f.PriceOutput, f.PriceCacheRead, f.PriceCacheWrite) != nil {
		return r, errors.New("give both --price-input and --price-output, or no price")
	}
	if f.Script != "" {
		r.Model, r.Prices = cmp.Or(f.Model, "scripted"), &runner.Prices{}
		file, err := os.Open(f.Script)
		if err != nil {
			return r, err
		}
		defer file.Close()
		r.Provider, err = script.Read(file)
		return r, err
	}
	endpoint, err := f.endpoint(p.getenv)
	if r.Provider = (anthropic.Provider{Endpoint: endpoint}); f.Provider == "openai" {
		r.Provider = &openai.Provider{Endpoint: endpoint}
	}
	return r, err
}

func (f modelFlags) endpoint(getenv func(string) string) (model.Endpoint, error) {
	prefix, home := strings.ToUpper(f.Provider), homes[f.Provider]
	e := model.Endpoint{URL: cmp.Or(f.BaseURL, getenv(prefix+"_BASE_URL"), home), Model: f.Model, KeyName: prefix + "_API_KEY", Transport: http.DefaultTransport}
	e.Key = strings.TrimSpace(getenv(e.KeyName))
	switch address, err := url.Parse(e.URL); {
	case home == "":
		return e, errors.New("give --provider, which is anthropic or openai, or --script")
	case f.Model == "":
		return e, errors.New("--model must name one of the provider's models")
	case err != nil || address.Host == "" || address.User != nil || address.Scheme != "http" && address.Scheme != "https":
		return e, errors.New("--base-url must be an http or https URL with no password, such as http://localhost:11434/v1")
	case e.Key == "" && e.URL == home:
		return e, fmt.Errorf("set %s, or name a server that needs no key with --base-url", e.KeyName)
	case e.Key != model.Line(e.Key, len(e.Key)):
		return e, fmt.Errorf("%s has a line break or another control character in it", e.KeyName)
	case e.Key != "" && !bridge.Private(address):
		return e, fmt.Errorf("%s is sent only over https or within this machine; unset it if the server needs no key", e.KeyName)
	}
	return e, nil
}
