// Package form draws and reads forms: single controls, any schema node of a manifest, and a commander's settings.
//
// A form's whole state is its posted values, so it needs no script and no storage, and what a player typed
// is still there beside an error. Reading only helps the player: the service checks each value again.
package form
