// Package web is what the pages that players see have in common: who is visiting, the headers, cookies and
// form tokens that protect them, the layout and the error page. Each page is a package under this one.
//
// A page holds no authority. It learns the player from package signin on every request, and acts through
// package owners. All tenants share one origin, so nothing that a studio, client or player wrote is ever
// markup, style or script here. A handler returns its error, and the player sees only its public part.
package web
