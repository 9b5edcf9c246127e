package table

import (
	"errors"
	"io"
	"net/http"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

const (
	guestOwner     = "guest"
	maxIntentBytes = 1 << 10
)

// Guest is a seat for the page's visitor, who keeps it from match to match.
type Guest struct {
	Seat game.Seat
	// Intent reads what the page sent. The service does not check a human's intent before the game has it,
	// so this must refuse all that the manifest would.
	Intent func(text []byte) (any, error)
}

func (h *Host) welcomeGuests() {
	seat := h.game.Guest.Seat
	assign := func(human bool) func(*http.Request, *game.Match) error {
		return func(r *http.Request, match *game.Match) error {
			_, err := h.client.Matches.AssignSeat(r.Context(), &pb.AssignSeatRequest{Match: match.ID(), Assignment: h.assignment(seat, human)})
			return err
		}
	}
	h.post("/sit", assign(true))
	h.post("/leave", assign(false))
	h.post("/act", func(r *http.Request, match *game.Match) error {
		text, err := io.ReadAll(r.Body)
		if err != nil {
			return err
		}
		intent, err := h.game.Guest.Intent(text)
		if err != nil {
			return err
		}
		select {
		case err := <-match.Submit(seat, intent):
			return err
		case <-r.Context().Done():
			return r.Context().Err()
		}
	})
}

// post answers 204, or 422 with the game's code or the cause.
func (h *Host) post(path string, do func(*http.Request, *game.Match) error) {
	h.page.mux.HandleFunc("POST "+path, func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, maxIntentBytes)
		err := game.ErrNotStarted
		if match := h.match.Load(); match != nil {
			err = do(r, match)
		}
		if refusal, ok := errors.AsType[game.Refusal](err); ok {
			http.Error(w, string(refusal), http.StatusUnprocessableEntity)
		} else if err != nil {
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		} else {
			w.WriteHeader(http.StatusNoContent)
		}
	})
}
