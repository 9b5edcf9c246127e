// Package watch is the page on which people watch Tag. The game shows it scenes; each browser gets
// the newest one as a server-sent event, so a slow browser skips scenes and never holds the game up.
//
// The page sees through the fog and asks for no credential: serve it only to those who may see that.
package watch
