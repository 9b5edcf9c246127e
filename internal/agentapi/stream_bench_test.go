package agentapi_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
)

// BenchmarkStream times a program from an observation's arrival to the ack of its answer.
func BenchmarkStream(b *testing.B) {
	for _, run := range []struct {
		clock    string
		tickRate int
	}{{"realtime", 20}, {"realtime", 60}, {"lockstep", 1}} {
		b.Run(fmt.Sprint(run.clock, run.tickRate), func(b *testing.B) {
			studio := servicetest.Start(b).Studio("acme")
			studio.Promote(servicetest.FullManifest(`"tickRate": 20`, fmt.Sprint(`"tickRate": `, run.tickRate), `"maxHz": 20`, `"maxHz": 60`, `"hz": 20`, `"hz": 1`))
			ada := studio.Commander("ada")
			studio.PlayFull(&pb.CreateMatchRequest{
				Assignments: []*pb.Assignment{ada.Seat("red", "lead")}, Clock: run.clock, Options: fmt.Sprintf(`{"turns":%t}`, run.clock == "lockstep"),
			})
			p, _ := dial(b, streamURL(ada), "Authorization", "Bearer "+ada.Token)
			p.send(args{"type": "ready"})
			seen, times := map[any]time.Time{}, []float64{}
			for b.Loop() {
				for acked := false; !acked; {
					switch message := p.read(); {
					case message.Get("type") == "acks":
						require.Equal(b, true, message.Get("acks.0.ok"), message.Text)
						times, acked = append(times, time.Since(seen[message.Get("id")]).Seconds()*1000), true
					case message.Get("type") == "observation" && message.Get("seat") == nil || message.Get("decision") != nil:
						seen[message.Get("tick")] = time.Now()
						p.act(int(message.Get("tick").(float64)), 1)
					}
				}
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2], "p50-ms")
			b.ReportMetric(times[len(times)*99/100], "p99-ms")
		})
	}
}
