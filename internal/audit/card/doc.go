// Package card is the Safety Card: what one audit found, as JSON and as Markdown.
//
// A card is not signed, so it is as good as whoever hands it over. Parse trusts none of it: it bounds every part and
// works the verdict out again. Its texts may be a server's, and stay text wherever they are written.
package card
