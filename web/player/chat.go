package player

import (
	"cmp"
	"slices"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/web/form"
)

// message is a line of the chat of any of the commander's roles.
type message struct {
	*pb.ChatMessage
	role   string
	unread bool
}

func (m message) mine() bool { return m.GetFrom() == commanders.FromOwner }

func (p *view) chats() bool {
	return p.playing.Control.Chat != nil && p.commander().GetKind() == matches.Agent && !p.shown.GetClosed()
}

func (p *view) readMessages() error {
	p.messages = nil
	for _, role := range p.commander().GetRoles() {
		list, err := p.owners.ListMessages(p.Context(), p.Player.Owner, &pb.ListMessagesRequest{Commander: p.id(), Role: role})
		if err != nil {
			return err
		}
		lines, unread := make([]message, len(list.GetMessages())), list.GetUnread()
		for i, m := range slices.Backward(list.GetMessages()) {
			if lines[i] = (message{ChatMessage: m, role: role}); lines[i].mine() && unread > 0 {
				lines[i].unread = true
				unread--
			}
		}
		p.messages = append(p.messages, lines...)
	}
	slices.SortStableFunc(p.messages, func(a, b message) int { return a.GetSentAt().AsTime().Compare(b.GetSentAt().AsTime()) })
	return nil
}

// draft is the chat's form. role and ping are nil where there is nothing to choose.
type draft struct {
	text, pingJSON string
	role, ping     *form.Control
}

func (p *view) draft() (d draft) {
	posted := p.posted
	if !p.answering("say") {
		posted = nil
	}
	d.text = posted.Get("text")
	if roles := p.commander().GetRoles(); len(roles) > 1 {
		d.role = &form.Control{Kind: form.Segments, Name: "role", Label: "To", Options: options(roles)}
		d.role.Choose(cmp.Or(posted.Get("role"), p.role()))
	}
	if chat := p.playing.Control.Chat; chat != nil && chat.Ping != nil {
		ping := form.Show(chat.Ping, "ping", "Ping", "")
		if posted.Has("pinged") {
			ping = form.Read(chat.Ping, "ping", "Ping", posted)
			d.pingJSON = ping.JSON
		}
		ping.Quiet = true
		d.ping = &form.Control{Kind: form.Checks, Name: "pinged", Label: "Ping", Quiet: true, Options: []form.Option{{
			Value: "true", Label: "Point at something in the game", Chosen: posted.Has("pinged"), Reveals: []*form.Control{ping.Control},
		}}}
	}
	return d
}

func (p *view) say() error {
	d := p.draft()
	if status := p.unfinished(d.ping); status != 0 {
		return p.render(status)
	}
	role := cmp.Or(p.posted.Get("role"), p.role())
	if _, err := p.owners.SendMessage(p.Context(), p.Player.Owner, &pb.SendMessageRequest{Commander: p.id(), Role: role, Text: d.text, Ping: d.pingJSON}); err != nil {
		return err
	}
	// The fragment puts the cursor back in the field.
	return p.Redirect(pageOf(p.id(), playTab) + "?role=" + role + "#text")
}
