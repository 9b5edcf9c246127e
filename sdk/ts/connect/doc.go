// Package kit gives the service's own pages the texts of the npm package @seatline/connect: harness set-ups,
// presets, plain words and the kickoff prompt. Both read texts.json, so a text is changed there and nowhere else.
//
// It holds no authority: a preset is only a shortcut for settings, which the service checks. A URL or token that
// could be more than text in a command or a JSON file is refused, so nothing here needs escaping for those. All
// that it returns is plain text, which a page must still escape as HTML.
package kit

//go:generate node ../generate.js
