package matches

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	maxIntentsPerAct = 64
	keptReceipts     = 256
	keptTenures      = 8
)

// Receipt is what became of one call's intents.
type Receipt struct {
	Key      string           `json:"key"`
	Digest   string           `json:"digest"` // of the intents, to tell a repeat from a reused key
	Results  []outcomeOfInput `json:"results"`
	Streamed bool             `json:"streamed,omitzero"`

	settled chan struct{}
}

// ref names one intent in a way that lets a later holder rebuild the receipt from the game's echo alone.
func (r *Receipt) ref(index int) string {
	return fmt.Sprintf("%s.%s.%d.%d", r.Key, r.Digest, len(r.Results), index)
}

func (r *Receipt) closeIfSettled() {
	select {
	case <-r.settled:
	default:
		if !slices.Contains(r.Results, unanswered) {
			close(r.settled)
		}
	}
}

func (r *Receipt) settlePending(as outcomeOfInput) {
	for i, result := range r.Results {
		r.Results[i] = cmp.Or(result, as)
	}
	r.closeIfSettled()
}

func shortDigest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\n")))
	return hex.EncodeToString(sum[:10])
}

// receiptKey keeps one commander's keys apart from another's. A commander that has had the seat before
// finds its receipts from then.
func (s *seat) receiptKey(key string) string {
	digest := shortDigest(s.Commander, key)
	for tenure := s.Tenure - 1; tenure >= max(0, s.Tenure-keptTenures); tenure-- {
		if earlier := strconv.Itoa(int(tenure)) + "-" + digest; s.ledger.byKey[earlier] != nil {
			return earlier
		}
	}
	return s.keyPrefix() + digest
}

func (s *seat) keyPrefix() string { return strconv.Itoa(int(s.Tenure)) + "-" }

// sent reports whether a ref that the game echoes is this occupant's.
func (s *seat) sent(ref string) bool { return strings.HasPrefix(ref, s.keyPrefix()) }

// ledger keeps the receipts of a seat's latest calls, so that a repeat gets the first answer.
type ledger struct {
	order []*Receipt
	byKey map[string]*Receipt
}

func newLedger(saved []Receipt) *ledger {
	l := &ledger{}
	for _, r := range saved {
		added := l.open(r.Key, r.Digest, len(r.Results))
		copy(added.Results, r.Results)
		added.Streamed = r.Streamed
		added.closeIfSettled()
	}
	return l
}

func (l *ledger) open(key, digest string, count int) *Receipt {
	if l.byKey == nil {
		l.byKey = map[string]*Receipt{}
	}
	if len(l.order) == keptReceipts {
		// A stream would push out a model's receipts within seconds, so its own go first.
		oldest := max(0, slices.IndexFunc(l.order[:keptReceipts/2], func(r *Receipt) bool { return r.Streamed }))
		delete(l.byKey, l.order[oldest].Key)
		l.order = slices.Delete(l.order, oldest, oldest+1)
	}
	r := &Receipt{Key: key, Digest: digest, Results: make([]outcomeOfInput, count), settled: make(chan struct{})}
	l.order, l.byKey[key] = append(l.order, r), r
	return r
}

// settle notes the game's word on one intent. While a new holder is catching up,
// a ref may come from a call that the last holder never saved.
func (l *ledger) settle(ref string, result outcomeOfInput, catchingUp bool) {
	parts := strings.Split(ref, ".")
	if len(parts) != 4 || len(ref) > 64 {
		return
	}
	count, _ := strconv.Atoi(parts[2])
	index, err := strconv.Atoi(parts[3])
	r := l.byKey[parts[0]]
	if r == nil && catchingUp && count > 0 && count <= maxIntentsPerAct {
		r = l.open(parts[0], parts[1], count)
	}
	if err == nil && r != nil && index >= 0 && index < len(r.Results) && r.Results[index] == unanswered {
		r.Results[index] = result
		r.closeIfSettled()
	}
}

// settlePending closes the intents that the game has not taken, once it is certain that it never will.
func (l *ledger) settlePending(as outcomeOfInput) {
	for _, r := range l.order {
		r.settlePending(as)
	}
}

func (l *ledger) save() []Receipt {
	saved := make([]Receipt, len(l.order))
	for i, r := range l.order {
		saved[i] = Receipt{Key: r.Key, Digest: r.Digest, Results: slices.Clone(r.Results), Streamed: r.Streamed}
	}
	return saved
}
