package web

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"mime"
	"net/http"
	"path"

	"github.com/go-chi/chi/v5"
)

//go:embed assets
var files embed.FS

// Common are the assets that every page links.
var Common = []*Asset{
	NewAsset("icon.svg", files, "assets/icon.svg"),
	NewAsset("site.css", files, "assets/base.css", "assets/layout.css", "assets/controls.css"),
	NewAsset("site.js", files, "assets/site.js"),
}

// Modules are the scripts that others import, as "./stream.js".
var Modules = []*Asset{NewAsset("stream.js", files, "assets/stream.js", "assets/morph.js")}

// Asset is a file of our own, which browsers may keep until its content changes.
type Asset struct {
	name, version string
	content       []byte
}

// NewAsset joins embedded files under one name. It panics if one is missing.
func NewAsset(name string, from fs.FS, parts ...string) *Asset {
	a := &Asset{name: name}
	for _, part := range parts {
		content, err := fs.ReadFile(from, part)
		if err != nil {
			panic(err)
		}
		a.content = append(a.content, content...)
	}
	a.version = fmt.Sprintf("%.8x", sha256.Sum256(a.content))
	return a
}

func (a *Asset) url() string { return "/assets/" + a.name + "?v=" + a.version }

// Assets serves those that pages name in [Page].
func (p *Pages) Assets(assets ...*Asset) { ServeAssets(p.router, assets...) }

// ServeAssets serves them to anyone.
func ServeAssets(router chi.Router, assets ...*Asset) {
	for _, a := range assets {
		router.Get("/assets/"+a.name, func(w http.ResponseWriter, r *http.Request) {
			protect(w.Header())
			w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(a.name)))
			// During a deploy, another replica's page may ask for another version.
			if r.URL.Query().Get("v") == a.version {
				w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
			}
			_, _ = w.Write(a.content)
		})
	}
}
