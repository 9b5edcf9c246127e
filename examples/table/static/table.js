// What the examples' pages share: the stream, the words for a seat, and the notice. Names only ever become text nodes.

/**
 * @typedef {{kind: string, mode: string, harness: string, model: string, harnessVerified: boolean}} Card
 * @typedef {{why: string, since: string, until?: string}} Pause
 * @typedef {{team: string, name: string, controller: string, driver: string, botLevel: string, readiness: string,
 *   autonomy: string, card: Card | null, pause: Pause | null, outcome: string, rank: number}} Side
 */
/** @template View @typedef {{view: View, begun: boolean, sides: Side[]}} Scene */

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} tag @param {string} className @param {(Node | string)[]} children */
export function make(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** Leaves equal text alone, so that a screen reader does not say it again. @param {string} id @param {string} text */
export function write(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/** @param {string} word */
export const capital = (word) => word.charAt(0).toUpperCase() + word.slice(1);

/** @param {Side} side */
export function nameOf(side) {
  if (side.controller === "human") return "You";
  return side.name || `${capital(side.botLevel)} bot`;
}

/** @param {Side} side @param {boolean} begun */
function driverOf(side, begun) {
  if (!side.card) return side.controller === "human" ? "human" : "built in";
  if (!begun) return "not ready";
  if (side.pause) return "agent away";
  switch (side.card.mode) {
    case "live": return side.autonomy === "per_move" ? "agent, each move approved by its owner" : "agent, live";
    case "policy": return "its policy is playing";
    case "bot": return `agent away: the ${side.botLevel} bot stands in`;
    default: return "agent away: seat held";
  }
}

/** A seat's name, its AI badge, and who really drives it. @param {Side} side @param {boolean} begun */
export function plate(side, begun) {
  const { card } = side;
  const facts = [capital(side.team), driverOf(side, begun)];
  if (card?.harness) facts.push(card.harness + (card.harnessVerified ? "" : " (unverified)"));
  if (card?.model) facts.push(`${card.model} (self-reported)`);
  const name = make("div", "name", make("b", "", nameOf(side)));
  if (card) name.append(make("span", "badge", "AI"));
  return make("div", "plate", name, make("div", "facts", facts.join(" · ")));
}

/** @param {string} title @param {string} text @param {string} [tone] */
export function notice(title, text, tone = "") {
  element("notice").className = tone;
  write("notice-title", title);
  write("notice-text", text);
}

/** @param {Side} side */
function waitingFor(side) {
  switch (side.readiness) {
    case "online": return `${side.name} is connected. The next match starts when it calls game_ready.`;
    case "policy_failed": case "stale_policy": return `${side.name}'s policy cannot play. It needs to deploy another, or to call game_ready.`;
    default: return `Connect your agent as ${side.name}, and ask it to play. The next match starts when it is ready.`;
  }
}

/** @param {string} time */
const clock = (time) => new Date(time).toLocaleString([], { weekday: "short", hour: "2-digit", minute: "2-digit" });

/**
 * Follows the game. Until a match begins, the last one's end stays on show.
 * @template View
 * @param {(scene: Scene<View>, live: Scene<View>) => [string, string]} draw returns the notice for its scene
 */
export function follow(draw) {
  const stream = new EventSource("events");
  stream.onmessage = (event) => {
    const { scene, last } = /** @type {{scene: Scene<View> | null, last: Scene<View> | null}} */ (JSON.parse(event.data));
    if (!scene) return notice("Waiting for a match", "");
    const [title, text] = draw(scene.begun ? scene : (last ?? scene), scene);
    const paused = scene.sides.find((side) => side.pause), agent = scene.sides.find((side) => side.controller === "agent");
    if (!scene.begun && agent) {
      notice(last ? title : "Waiting for the agent", waitingFor(agent));
    } else if (paused?.pause) {
      const { since, until } = paused.pause;
      notice(`Paused: ${paused.name}'s agent is away`, `Since ${clock(since)}. The game goes on at its next call${until ? `, or at ${clock(until)}` : ""}.`, "warn");
    } else {
      notice(title, text);
    }
  };
  stream.onerror = () => {
    notice("The game is not answering", "This page will carry on when it is back.", "warn");
    // A browser gives up for good on an error status, such as a proxy's while the game restarts.
    if (stream.readyState === EventSource.CLOSED) setTimeout(follow, 2000, draw);
  };
}
