package game

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

// SeatInfo says who holds a seat and who really drives it.
type SeatInfo struct {
	// Controller is "human", "agent", "policy" (a saved policy, with no agent), "bot" or "none".
	Controller string
	// Driver is "live" (the agent is present), "policy", "bot", "held", "paused", "human" or "none".
	Driver string
	// LinkDown is set on an agent's or a policy's seat while a bot drives it because the service is silent.
	LinkDown bool
	BotLevel string
	Mandate  Mandate
	// Commander, CommanderName, Readiness, Card and Scopes are set on those seats. The name is a player's text.
	Commander, CommanderName, Readiness string
	Card                                *Card
	Scopes                              []string
	// OwnerControl lets the owner of such a seat also act in it, through [Match.Submit].
	OwnerControl bool
	// OwnerRoles is set where a human may act: the roles on this team that the seat's owner holds.
	OwnerRoles []string
	// Tenure rises each time that the seat changes hands.
	Tenure int
	// Pause is set while this seat makes the match stand still.
	Pause *Pause
}

// Mandate is what an owner has told their commander.
type Mandate struct {
	Autonomy, WhenAbsent string
	// Directive and Limits fit the manifest's members of those names. Either may be empty.
	Directive, Limits jsontext.Value
}

// Card is what other players may be shown of an AI's seat. Harness and Model are a player's text.
type Card struct {
	// Kind is "agent" or "policy". Mode is what drives the seat now: "live", "policy", "bot" or "held".
	Kind, Mode string
	// Model is always self-reported, and Harness is unless HarnessVerified is set.
	Harness, Model  string
	HarnessVerified bool
}

// Pause says why a seat makes its match stand still.
type Pause struct {
	// Why is "agent_absent".
	Why string
	// Until is zero if the manifest states no limit.
	Since, Until time.Time
}

func infoOf(state *seatlinev1.SeatState) SeatInfo {
	settings := state.GetSettings()
	mandate := settings.GetMandate()
	info := SeatInfo{
		Controller: state.GetController(), Driver: state.GetDriver(), BotLevel: settings.GetBotLevel(),
		Commander: state.GetCommander(), CommanderName: state.GetCommanderName(), Readiness: state.GetReadiness(),
		Scopes: settings.GetScopes().GetGranted(), Tenure: int(state.GetTenure()),
		OwnerControl: state.GetOwnerControl(), OwnerRoles: state.GetOwnerRoles(),
		Mandate: Mandate{
			Autonomy: mandate.GetAutonomy(), WhenAbsent: mandate.GetWhenAbsent(),
			Directive: jsontext.Value(mandate.GetDirective()), Limits: jsontext.Value(mandate.GetLimits()),
		},
	}
	if c := state.GetCard(); c != nil {
		info.Card = &Card{Kind: c.GetKind(), Mode: c.GetMode(), Harness: c.GetHarness(), Model: c.GetModel(), HarnessVerified: c.GetHarnessVerified()}
	}
	if p := state.GetPause(); p != nil {
		info.Pause = &Pause{Why: p.GetWhy()}
		if p.GetSince() != nil {
			info.Pause.Since = p.GetSince().AsTime()
		}
		if p.GetUntil() != nil {
			info.Pause.Until = p.GetUntil().AsTime()
		}
	}
	return info
}
