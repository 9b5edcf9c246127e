package cluster

import "github.com/seatline/seatline/internal/matches"

// ActNext is Act for a stream, which keeps its order without waiting for acks.
var ActNext = onMatch("actNext", (*matches.Match).ActNext)
