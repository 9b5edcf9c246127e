#!/usr/bin/env bash
# One match of Nim between an agent (red) and a bot (blue), on the link's unary carrier in lockstep.
# docs/link.md explains each rule that this follows.
set -euo pipefail
: "${SEATLINE_URL:?set it to the address of the service}" "${SEATLINE_KEY:?set it to a studio key}"

# call METHOD posts standard input. It returns 1 for a refusal, and 2 when trying again may help.
call() {
  local reply
  reply=$(curl -sS --max-time 35 -w '%{http_code}' "$SEATLINE_URL/seatline.v1.$1" --data-binary @- \
    -H "Authorization: Bearer $SEATLINE_KEY" -H 'Content-Type: application/json') || return 2
  case ${reply: -3} in
    200) printf '%s\n' "${reply%???}" ;;
    429 | 5??) echo "$1: ${reply%???}" >&2 && return 2 ;;
    *) echo "$1: ${reply%???}" >&2 && return 1 ;;
  esac
}

# The game. A tick is a turn: red has the even ones.

teams=(red blue) sticks=21 tick=0 moved='' winner=''
entries='' events='' looks='' # what the next frame will say, each item after a comma

seat() { printf '{"team":"%s","role":"player"}' "$1"; }

take() { # TEAM COUNT SOURCE REF
  local code='' why=''
  if [[ $winner ]]; then
    code=game_over
  elif [[ ! $started || $moved || $1 != "${teams[tick % 2]}" ]]; then
    code=game why=not_your_turn
  elif (($2 > sticks)); then
    code=game why=too_many
  else
    sticks=$((sticks - $2)) moved=yes
    ((sticks > 0)) || winner=$1
    events+=$(printf ',{"tick":%d,"kind":"taken","team":"%s","count":%d}' $tick "$1" "$2")
  fi
  entries+=$(printf ',{"tick":%d,"input":{"seat":%s,"intent":{"kind":"take","count":%d},' $tick "$(seat "$1")" "$2")
  entries+=$(printf '"source":"%s","ref":"%s","code":"%s","gameCode":"%s"}}' "$3" "${4-}" "$code" "$why")
}

bot() { take "$1" $((RANDOM % (sticks < 3 ? sticks : 3) + 1)) "$2"; }
look() { looks+=$(printf ',{"seat":%s,"ref":"%s","decision":%d}' "$(seat red)" "$1" "$2"); }
step() { tick=$((tick + 1)) moved='' open='' asked=''; }

# advance plays on until the game awaits red's agent or policy.
advance() {
  while [[ $started && ! $winner ]]; do
    if ((tick % 2)); then
      bot blue bot
    elif [[ $driver == bot ]]; then
      [[ $moved ]] || bot red fallback
    elif [[ $driver != held ]]; then
      if [[ $standing && ! $asked ]]; then
        [[ $open ]] || open=$((++decisions))
        look "$standing" "$open" && asked=yes
      fi
      return
    fi
    step
  done
}

# Commands. Only red can have an agent, so only its driver and requests are kept.

epoch=0 n=0 started='' driver=''
standing='' decisions=0 open='' asked='' # the standing request's ref; the open decision, and whether this epoch has it

on_seat() { # TEAM DRIVER STATE
  entries+=",{\"tick\":$tick,\"seat\":$3}"
  [[ $1 != red ]] || driver=$2
}
on_start() { started=yes; }
on_observe() { # REF STANDING EVERY
  if [[ $2 != true ]]; then look "$1" 0; elif (($3 > 0)); then standing=$1; else standing='' open='' asked=''; fi
}
on_apply() { take red "$@"; }
on_answer() { # DECISION COUNT...
  [[ $1 == "$open" ]] || return 0
  for count in "${@:2}"; do take red "$count" policy; done
  step
}
on_withheld() { echo "withheld: $1" >&2; }

# The link.

seq=0 received=0 frames='[]' result='' reported=''

# frame numbers and keeps all that has happened since the last one. Game data travels as JSON text.
frame() {
  [[ $entries$looks ]] || return 0
  seq=$((seq + 1))
  frames=$(jq -c --argjson seq $seq --argjson tick $tick --argjson sticks $sticks --argjson red "$(seat red)" \
    --argjson entries "[${entries#,}]" --argjson events "[${events#,}]" --argjson looks "[${looks#,}]" \
    --arg winner "$([[ $reported ]] || echo "$winner")" '. + [{
      $seq, $tick,
      entries: $entries | map(if .input then .input.intent |= tojson else . end),
      observations: $looks | map(.data = ({$sticks} | tojson)),
      events: $events | map({seat: $red, data: tojson}),
      outcomes: [("red", "blue") | select($winner != "") | {
        team: ., outcome: (if . == $winner then "win" else "loss" end), report: ({lastTick: $tick} | tojson)
      }]
    }]' <<<"$frames")
  entries='' events='' looks='' reported=$winner
}

# exchange sends every frame that the service lacks, and waits for commands.
exchange() {
  jq -c --arg match "$match" --argjson epoch $epoch --argjson n $n --argjson newest $seq --argjson tick $tick \
    --argjson received "$received" '{
      waitMs: 25000,
      matches: [{$match, $epoch, $n, $newest, $tick, frames: map(select(.seq > $received))[:256]}]
    }' <<<"$frames" | call LinkService/Exchange
}

# calls turns a downlink into calls of the four functions below. @sh quotes each word.
calls() {
  jq -r 'def count: fromjson.count; .matches[0] | (
    (select(.result) | ["ended", (.result | tojson)]),
    ((.epoch // 0) as $epoch | ["progress", $epoch, .received // 0, .durable // 0], (.commands[]? | ["obey", $epoch, .n] +
      if .seat then ["on_seat", .seat.seat.team, .seat.driver, (.seat | tojson)]
      elif .start then ["on_start"]
      elif .observe then ["on_observe", .observe.ref, .observe.standing // false, .observe.every // 0]
      elif .apply then ["on_apply", (.apply.intent | count), .apply.source, .apply.ref // ""]
      elif .answer then ["on_answer", .answer.decision, (.answer.intents[]? | count)]
      elif .withheld then ["on_withheld", (.withheld | tojson)]
      else ["true"] end)),
    (select(.error) | ["refused", .error.code, .error.message])
  ) | @sh'
}

ended() { result=$1; }
progress() { # EPOCH RECEIVED DURABLE
  (($1 > 0 && $1 >= epoch)) || return 0
  if (($1 > epoch)); then epoch=$1 n=0 standing='' asked=''; fi
  received=$2
  frames=$(jq -c --argjson durable "$3" 'map(select(.seq > $durable))' <<<"$frames")
}
obey() { # EPOCH N HANDLER ARGUMENT...
  (($1 == epoch && $2 == n + 1)) || return 0
  n=$((n + 1))
  "${@:3}"
}
refused() { # CODE MESSAGE
  echo "$1: $2" >&2
  [[ $1 == busy ]] || exit 1
  sleep 1
}

# Publish the game, seat a new commander, and play.

jq -Rs '{manifest: .}' "$(dirname "$0")/manifest.json" | call GameService/RegisterManifest |
  jq '.version | {game, version}' | call GameService/PromoteVersion >/dev/null
player=$(jq -n --arg owner "guest-$(date +%s)-$$" '{game: "nim", $owner, name: "Guest"}' | call CommanderService/CreateCommander)
match=$(jq '{game: "nim", clock: "lockstep", assignments: [
  {team: "red", role: "player", kind: "agent", owner: .commander.owner, commander: .commander.id}
]}' <<<"$player" | call MatchService/CreateMatch | jq -r .match.id)
trap '[[ $result ]] || call MatchService/AbortMatch <<<"{\"match\":\"$match\"}" >/dev/null' EXIT
jq -c --arg match "$match" '{mcpUrl: .commander.mcpUrl, commanderToken: .token, $match}' <<<"$player"

until [[ $result ]]; do
  if downlink=$(exchange); then
    script=$(calls <<<"$downlink")
    eval "$script"
    advance
    frame
  else
    (($? == 2)) || exit 1
    sleep 1
  fi
done
echo "$result"
