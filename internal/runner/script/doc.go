// Package script is a provider that reads its turns from a file, to play or author with no model and no key.
//
// It never looks at a result, and uses no tokens. A file with a fault is refused whole.
package script
