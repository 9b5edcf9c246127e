// Package table is what the examples with turns share: it keeps one commander seated, match after match,
// serves practice, and shows one side's view on a page.
//
// It holds a studio key and uses only the public SDK. The page gets nothing of the game but that side's View
// and each team's outcome, and answers only on loopback, since it asks for no credential. A match that fails is
// aborted, and another follows.
package table
