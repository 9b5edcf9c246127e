package agentapi

import (
	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/surface"
)

// page is one page of a text.
type page struct {
	Page  int    `json:"page"`
	Pages int    `json:"pages"`
	Text  string `json:"text"`
	Next  int    `json:"next,omitzero"`
}

// pageOf counts from 1, and takes 0 as the first.
func pageOf(pages []string, number int64) (*page, error) {
	if number > int64(len(pages)) {
		return nil, fault.New(fault.Invalid, "page must be from 1 to %d", len(pages))
	}
	p := &page{Page: max(1, int(number)), Pages: len(pages)}
	if p.Text = pages[p.Page-1]; p.Page < p.Pages {
		p.Next = p.Page + 1
	}
	return p, nil
}

type topicPage struct {
	Topic string `json:"topic"`
	*page
}

func (c *call) topic(name string, number int64) (any, error) {
	c.touch()
	text, ok := c.surface.Topic(name)
	if !ok {
		return nil, fault.New(fault.Invalid, "there is no such topic; game_briefing with no topic lists them")
	}
	if name == "match-data" {
		values, err := c.seated(c.matchData, func() (any, error) { return "", nil })
		if err != nil {
			return nil, err
		}
		text += values.(string)
	}
	p, err := pageOf(surface.Pages(text), number)
	return topicPage{name, p}, err
}

// matchData is the end of the match-data topic for an agent that has a seat.
func (c *call) matchData(seat *commanders.Seat) (any, error) {
	data, err := cluster.MatchData.Call(c.ctx, c.Router, c.at(seat), seat.Caller)
	switch {
	case fault.Is(err, fault.GameUnreachable):
		return "\nThe game has not supplied your seat's values; read this topic again shortly.\n", nil
	case len(data) == 0:
		return "", err
	default:
		return "\n## Your seat's values in this match\n\n" + string(data) + "\n", err
	}
}

func (c *call) skill() (any, error) {
	c.args.require("name", "path")
	name, path, offset := c.args.text("name"), c.args.text("path"), c.args.integer("offset", 0)
	if c.args.err != nil {
		return nil, c.args.err
	}
	c.touch()
	return c.surface.ReadSkill(name, path, int(offset))
}
