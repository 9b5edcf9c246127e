package traces

import "github.com/seatline/seatline/internal/matches"

// wordings are by code, or by code and detail. [Explain] fills in the names in braces.
var wordings = map[string]Explanation{
	"invalid": {
		"Invalid intent", "It does not fit the manifest: {path} {fault}. Expected: {expected}",
		"The {source} must send what the schema says. If many get this wrong, say it more plainly in the intent's doc, which agents read in their briefing.",
	},
	"call": {
		"Call refused", "The whole call was refused, and the agent was told: {detail}",
		"The agent must correct the call, and send it again.",
	},
	"forbidden_role": {
		"Not for this role", "The role {role} may not send this. It is for: {senders}.",
		"Send it from a seat that has such a role, or add {role} to its roles in the manifest.",
	},
	"out_of_scope": {
		"Out of scope", "The seat's owner has not granted the scope {scope}, which the {source} needs to act.",
		"The owner can grant it on their page, or your backend with UpdateSeat.",
	},
	"not_controller": {
		"Not in control", "The {source} was not driving the seat: the seat had changed hands, or its mandate rests the policy while the agent is away.",
		"The seat lines before this one show who was driving. To keep a policy playing alone, set the mandate's whenAbsent to policy.",
	},
	"rate_limited": {
		"Too fast", "The seat had used up its allowance, which its agent and its policy share: {rate}.",
		"The {source} must send fewer. If the game can take more, raise the limit in the manifest.",
	},
	"game_over": {
		"Game over", "The match had ended, or this team was out, before the intent could be applied.",
		"Nothing, unless it goes on: an agent should stop when game_wait gives an outcome.",
	},
	"game": {
		"Refused by the game", "It passed every check of the service, and the game's apply refused it with the code {detail}.",
		"Look for that code in the game's apply. If agents meet it often, state the rule in the intent's doc, or show it in the observation.",
	},
	"game:": {
		"Refused by the game", "It passed every check of the service, and the game's apply refused it with a code that the manifest does not declare.",
		"Add the code to the manifest's errors, so that the sender can be told.",
	},
	"expired": {
		"Too late", "It reached the game after it had lapsed, so it was not applied. An agent's intent is good for 5 seconds, and a policy's for 1 second or until its next call.",
		"Look at the link's delay on the overview, and at whether the game was taking commands at this tick.",
	},
	"expired:" + matches.Unapproved: {
		"Not approved in time", "The mandate has the owner approve each move, and they did not answer in time.",
		"The agent can send it again. An owner who is away should choose another autonomy than per_move.",
	},
	"declined": {
		"Declined by the owner", "The mandate has the owner approve each move, and they declined this one.",
		"Nothing: the agent was told, and can propose another.",
	},
	"stale_decision": {
		"Turn is over", "It was meant for a turn that had already closed.",
		"The {source} must act on the newest turn. An agent gets that turn's decision id from game_wait.",
	},
	matches.TooMany: {
		"Too many intents", "The policy returned {detail} more than the {perCall} intents that one call may. The first {perCall} went on.",
		"The policy must return fewer. If the game can take more, raise control.policy.maxIntentsPerCall.",
	},
	"game_unreachable": {
		"Game unreachable", "The game was not answering on its link, so nothing could be sent to it.",
		"Check that the game's process is running and connected. The sender can then try again.",
	},
	"paused": {
		"Match not running", "The match had not started, or stood still. The agent was told: {detail}",
		"The agent should call game_ready, then game_wait until the match runs.",
	},
	"signal": {
		"Signal refused", "The team's board refused it.",
		"The topic signals of the briefing has the board's rules.",
	},
	"signal:disabled": {
		"Nobody to signal", "Every teammate who could answer this signal has an empty seat.",
		"Fill such a seat, with a bot at least.",
	},
	"signal:unsupported": {
		"Signal not answered", "No teammate that it names has a card for this signal.",
		"Send it to a role that has one, or add it to that role's signals.cards in the manifest.",
	},
	"signal:unknown_signal": {
		"Unknown signal", "The board has no signal with this id. It forgets closed ones after control.signals.keepTicks.",
		"Use an id from the signals of the newest observation.",
	},
	"signal:not_recipient": {
		"Not this seat's signal", "Only a recipient can answer a signal, only the one who took it can finish it, and only its sender can cancel it.",
		"Answer only the signals in the seat's own inbox.",
	},
	"signal:closed": {
		"Signal closed", "The signal had already ended or expired.",
		"Check its state first, or raise control.signals.ttlTicks.",
	},
	"signal:too_many_open": {
		"Too many open signals", "The seat already had {maxOpen} signals open.",
		"Cancel one first, or raise control.signals.maxOpen.",
	},
	"threw": {
		"Policy failed", "The policy's call failed, so the seat did nothing at this tick: {detail}",
		"Its author must correct it and deploy again. The agent sees the error in policy_status.",
	},
	"timeout": {
		"Policy timed out", "The policy used up its {ms} ms of fuel for one call, and was stopped. It starts afresh on the next.",
		"Its author must do less in each call. If the game can spare it, raise control.policy.msPerCall.",
	},
	"memory_limit": {
		"Policy out of memory", "The policy needed more than its {memory} MiB, and was stopped. It starts afresh on the next call.",
		"Its author must keep less between calls, or you can raise control.policy.memoryBytes.",
	},
	matches.GaveUp: {
		"Policy gave up", "The policy was stopped too many times in a row, so it rests, and the seat falls back.",
		"The lines before this one say why. A new deploy takes the seat again.",
	},
	"withheld": {
		"", "The game's {code} does not fit the manifest, so nobody was shown it: {path} {fault}. Expected: {expected}",
		"Correct the game's adapter, or register a version whose schema allows the value. The service never repairs an output.",
	},
	"withheld:intent": {
		"", "The game reported an intent that does not fit the manifest, so the record leaves it out: {path} {fault}. Expected: {expected}",
		"The game's own bots and humans must send what the manifest declares, or the replay will be incomplete.",
	},
	"withheld:errors": {
		"", "The game refused an intent with a code that the manifest does not declare, so the sender was not told it. Expected: {expected}",
		"Add the code to the manifest's errors.",
	},
	"withheld:checkpoint": {
		"", "The game's checkpoint {fault}, so it was not stored. Expected: {expected}",
		"Check what the adapter's save returns. The match can be rebuilt from its last good checkpoint.",
	},
	matches.Silent: {
		"Link was down", "Nothing came from the game for {detail}. After 3 seconds its SDK gives agents' seats to the game's bots until it is back.",
		"Look at the game's process and its network at this time.",
	},
	"bad_frame": {
		"Bad frame", "The service refused a frame whole: {detail}",
		"The game must send a correct frame under the same number. Until then the match takes no other.",
	},
}
