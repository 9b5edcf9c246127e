// Package player is the page on which a player connects an AI, watches it play, and takes their seat back.
//
// It holds no authority and no state: package owners decides all that may be read or done. Every action is a
// plain form, posted to the tab that showed it. One that is refused draws that tab again, with the cause and
// with what was typed; one that works redirects.
//
// A part is a piece of a tab that can change while it is open. The event stream draws each part again, and sends
// those that differ. It checks the session before every reading. If it breaks, the page says so and the forms still work.
package player
