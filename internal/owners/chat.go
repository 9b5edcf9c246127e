package owners

import (
	"context"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/fault"
)

func (s *Service) chat(ctx context.Context, o Owner, commander, role string, target *pb.Target) (commanders.Chat, subject, error) {
	who, err := s.subject(ctx, o, commander, target)
	switch {
	case err != nil || who.role != "":
	case role == "" && len(who.roles) == 1:
		who.role = who.roles[0]
	case slices.Contains(who.roles, role):
		who.role = role
	default:
		err = fault.New(fault.Invalid, "role must be one of the commander's: %s", strings.Join(who.roles, ", "))
	}
	return s.Commanders.Chat(o.Tenant, who.commander, who.role), who, err
}

// SendMessage tells a commander's agent something.
func (s *Service) SendMessage(ctx context.Context, o Owner, req *pb.SendMessageRequest) (*pb.SendMessageResponse, error) {
	chat, who, err := s.chat(ctx, o, req.GetCommander(), req.GetRole(), req.GetTarget())
	if err != nil {
		return nil, err
	}
	game, err := s.Commanders.Playing(ctx, o.Tenant, who.commander)
	if err != nil {
		return nil, err
	}
	message, err := chat.Tell(ctx, game.Manifest, req.GetText(), req.GetPing())
	return &pb.SendMessageResponse{Message: chatMessage(message)}, err
}

// ListMessages returns the latest messages both ways.
func (s *Service) ListMessages(ctx context.Context, o Owner, req *pb.ListMessagesRequest) (*pb.ListMessagesResponse, error) {
	chat, _, err := s.chat(ctx, o, req.GetCommander(), req.GetRole(), req.GetTarget())
	if err != nil {
		return nil, err
	}
	list := &pb.ListMessagesResponse{Unread: int32(chat.Unread(ctx))}
	for _, message := range chat.Transcript(ctx) {
		list.Messages = append(list.Messages, chatMessage(message))
	}
	return list, nil
}

func chatMessage(m commanders.Message) *pb.ChatMessage {
	return &pb.ChatMessage{Id: m.ID, From: m.From, Text: m.Text, Ping: string(m.Ping), SentAt: timestamppb.New(m.SentAt)}
}
