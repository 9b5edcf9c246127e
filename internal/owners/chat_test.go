package owners_test

import (
	"strings"
	"testing"

	"connectrpc.com/connect/v2"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

func TestAMessageIsOneCleanLineAndNeverReachesTheDatabase(t *testing.T) {
	w := start(t)
	send := func(text, ping string) *pb.SendMessageRequest {
		return &pb.SendMessageRequest{Commander: w.scout.GetId(), Text: text, Ping: ping}
	}
	sent := ok(t, w.me.SendMessage, send("\uFEFF cafe\u0301\r\nzugzwang ", `{"cell": 7.0}`)).GetMessage()
	assert.Equal(t, []string{"owner", "caf\u00e9 zugzwang", `{"cell":7}`}, []string{sent.GetFrom(), sent.GetText(), sent.GetPing()})
	for mention, req := range map[string]*pb.SendMessageRequest{
		"1 to 200":          send(strings.Repeat("é", 201), ""),
		"200 characters":    send(" ", ""),
		"direction":         send("a\u202Eb", ""),
		"invisible":         send("a\U000E0041", ""),
		"ping does not fit": send("", `{"cell":100}`),
	} {
		refused(t, w.me.SendMessage, req, connect.CodeInvalidArgument, mention)
	}
	listed := ok(t, w.me.ListMessages, &pb.ListMessagesRequest{Commander: w.scout.GetId()})
	assert.Equal(t, int32(1), listed.GetUnread())
	assert.Len(t, listed.GetMessages(), 1)

	var err error
	for i := 0; i < 15 && err == nil; i++ {
		_, err = w.me.SendMessage(t.Context(), send("again", ""))
	}
	assert.ErrorContains(t, err, "1 message a second")

	admin, err := pgx.Connect(t.Context(), w.service.DatabaseURL)
	require.NoError(t, err)
	defer admin.Close(t.Context())
	var everything string
	require.NoError(t, admin.QueryRow(t.Context(), "SELECT schema_to_xml('public', true, false, '')::text").Scan(&everything))
	assert.Contains(t, everything, "Scout")
	assert.NotContains(t, everything, "zugzwang")
}
