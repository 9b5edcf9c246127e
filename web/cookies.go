package web

import (
	"encoding/base64"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/signin"
)

const sessionCookie = "seatline_session"

var playerJar = Jar{Form: "seatline_form", Session: sessionCookie, Prefix: "__Secure-"}

func (x *Exchange) cookieName(name string) string {
	if x.origin.secure {
		return x.jar.Prefix + name
	}
	return name
}

// Cookie is empty if the browser sent none of that name, or several: then one was planted by a sibling domain.
func (x *Exchange) Cookie(name string) string {
	if sent := x.R.CookiesNamed(x.cookieName(name)); len(sent) == 1 {
		return sent[0].Value
	}
	return ""
}

// SetCookie keeps a value for a path. A life of 0 is until the browser closes, and an empty value removes it.
func (x *Exchange) SetCookie(name, value, path string, life time.Duration) {
	if value == "" {
		life = -time.Second
	}
	// Lax, since a player arrives from their harness or their provider, and must arrive signed in.
	http.SetCookie(x.W, &http.Cookie{
		Name: x.cookieName(name), Value: value, Path: path, MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: x.origin.secure, SameSite: http.SameSiteLaxMode,
	})
}

// Keep is SetCookie for a value that [Exchange.Recall] reads back.
func (x *Exchange) Keep(name string, value any, path string, life time.Duration) error {
	data, err := json.Marshal(value)
	x.SetCookie(name, base64.RawURLEncoding.EncodeToString(data), path, life)
	return err
}

// Recall reports whether the browser has sent back what was kept.
func (x *Exchange) Recall(name string, into any) bool {
	data, _ := base64.RawURLEncoding.DecodeString(x.Cookie(name))
	return json.Unmarshal(data, into) == nil
}

// SwitchSession ends the browser's session in this game, and gives it another. The zero Session signs it out.
func (v *Visit) SwitchSession(next signin.Session) error {
	if err := v.pages.SignIn.End(v.Context(), v.Cookie(sessionCookie)); err != nil {
		return err
	}
	v.SetCookie(sessionCookie, next.Token, v.Path(""), time.Until(next.Expires))
	return nil
}
