package commanders

import (
	"context"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/unicode/norm"

	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/ephemeral"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/store"
)

// Who wrote a message.
const (
	FromOwner = "owner"
	FromAgent = "agent"
)

const (
	chatPerSecond, chatBurst = 1, 5
	maxUnread, keptMessages  = 20, 50
	unreadFor, keptFor       = 10 * time.Minute, time.Hour
	maxPingBytes             = 500
)

// Chat is the talk between an owner and their commander in one role. It is kept only where it may be lost,
// and so never reaches the database, a record or a policy.
type Chat struct {
	backend *ephemeral.Backend
	topic   string
	key     string
}

// Message is one line of a chat. An agent is shown it as it is encoded.
type Message struct {
	ID     string         `json:"id"`
	From   string         `json:"from"`
	Text   string         `json:"text,omitzero"`
	Ping   jsontext.Value `json:"ping,omitzero"`
	SentAt time.Time      `json:"sentAt"`
}

// Chat returns that of a commander's role.
func (s *Service) Chat(t store.Tenant, commander, role string) Chat {
	return Chat{s.Wakeups, Topic(t, commander), "chat/" + t.Studio + "/" + t.Env + "/" + commander + "/" + role}
}

// Unread counts the owner's messages that the agent has yet to read.
func (s *Service) Unread(ctx context.Context, t store.Tenant, commander, role string) int {
	return s.Chat(t, commander, role).Unread(ctx)
}

// Unread counts the owner's messages that the agent has yet to read.
func (c Chat) Unread(ctx context.Context) int { return len(c.backend.Items(ctx, c.key+"/unread")) }

// Tell sends the owner's message, and wakes the agent.
func (c Chat) Tell(ctx context.Context, m *manifest.Manifest, text, ping string) (message Message, err error) {
	mode := m.Control.Chat
	if mode == nil {
		return message, errNoChat
	}
	message.Text, err = cleanText(text, mode.MaxTellChars, ping != "")
	ping, pingErr := settings.CleanJSON("ping", mode.Ping, ping, maxPingBytes)
	if err := fault.Join(err, pingErr); err != nil {
		return message, err
	}
	if ping != "" {
		message.Ping = jsontext.Value(ping)
	}
	if c.Unread(ctx) >= maxUnread {
		return message, fault.New(fault.Busy, "the agent has yet to read your last %d messages", maxUnread)
	}
	data, err := c.post(ctx, FromOwner, &message)
	if err == nil {
		c.backend.Push(ctx, c.key+"/unread", data, 2*maxUnread, unreadFor)
		c.backend.Wake(ctx, c.topic)
	}
	return message, err
}

// Say sends the agent's message, which only its owner reads.
func (c Chat) Say(ctx context.Context, m *manifest.Manifest, text string) (err error) {
	if m.Control.Chat == nil {
		return errNoChat
	}
	var message Message
	if message.Text, err = cleanText(text, m.Control.Chat.MaxSayChars, false); err == nil {
		_, err = c.post(ctx, FromAgent, &message)
	}
	return err
}

var errNoChat = fault.New(fault.ModeUnavailable, "this game has no chat")

func (c Chat) post(ctx context.Context, from string, message *Message) ([]byte, error) {
	if ok, retryAfter := c.backend.Allow(ctx, c.key+"/"+from, chatPerSecond, chatBurst); !ok {
		return nil, fault.New(fault.RateLimited, "the limit is %d message a second with a burst of %d; the next is allowed in %d ms",
			chatPerSecond, chatBurst, retryAfter.Milliseconds()+1)
	}
	message.ID, message.From, message.SentAt = store.NewID("msg"), from, time.Now().UTC().Truncate(time.Second)
	data, err := json.Marshal(message)
	if err == nil {
		c.backend.Push(ctx, c.key, data, keptMessages, keptFor)
	}
	return data, err
}

// Take hands the agent its oldest unread messages, each once, as many as fit in some characters of JSON.
func (c Chat) Take(ctx context.Context, room int) (taken []jsontext.Value) {
	for _, data := range c.backend.Take(ctx, c.key+"/unread") {
		if room -= utf8.RuneCount(data) + 1; room >= 0 {
			taken = append(taken, data)
		} else {
			c.backend.Push(ctx, c.key+"/unread", data, 2*maxUnread, unreadFor)
		}
	}
	return taken
}

// Transcript returns the latest messages of both, oldest first.
func (c Chat) Transcript(ctx context.Context) (all []Message) {
	for _, data := range c.backend.Items(ctx, c.key) {
		var message Message
		if json.Unmarshal(data, &message) == nil && time.Since(message.SentAt) < keptFor {
			all = append(all, message)
		}
	}
	return all
}

// cleanText makes one NFC line of what was typed, and refuses what could hide or reorder words.
func cleanText(text string, most int, mayBeEmpty bool) (string, error) {
	tooLong := fault.New(fault.Invalid, "text must have 1 to %d characters", most)
	if len(text) > 16*most {
		return "", tooLong
	}
	text = norm.NFC.String(strings.Join(strings.Fields(strings.TrimPrefix(text, "\uFEFF")), " "))
	if n := utf8.RuneCountInString(text); n > most || n == 0 && !mayBeEmpty {
		return "", tooLong
	}
	// The two joiners belong to some scripts, and to emoji.
	if strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Cf) && r != '\u200C' && r != '\u200D' }) {
		return "", fault.New(fault.Invalid, "text must have no control, direction or invisible characters")
	}
	return text, nil
}
