// Package watch is the page on which a person watches or plays Tag. The game shows it scenes; each browser
// gets the newest one as a server-sent event, so a slow browser skips scenes and never holds the game up.
//
// The page asks for no credential: whoever opens it is the demo's owner. It therefore takes commands only
// from its own origin, in a browser on the game's machine. The fog is laid here, and not in the browser.
package watch
