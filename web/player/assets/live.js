// Keeps the page's parts fresh. The other scripts hear "updating" before each change, and "updated" after it.
const live = document.getElementById("live");
const stale = document.getElementById("stale");
let source, retry, failures = 0, ended = !live;

function warn(text) {
  stale.firstElementChild.textContent = text;
  stale.hidden = !text;
}

function disconnect() {
  source?.close();
  clearTimeout(retry);
}

function connect() {
  disconnect();
  if (ended || document.hidden) return;
  const url = new URL(live.dataset.stream, location.href);
  for (const part of document.querySelectorAll(".part")) url.searchParams.set(part.id, part.dataset.digest);
  source = new EventSource(url);
  source.addEventListener("parts", (event) => update(JSON.parse(event.data)));
  source.addEventListener("open", () => {
    failures = 0;
    warn("");
  });
  source.addEventListener("end", (event) => {
    ended = true;
    disconnect();
    warn(event.data);
  });
  // The browser's own retry would send the old digests.
  source.addEventListener("error", () => {
    disconnect();
    if (failures > 0) warn("Reconnecting. What you see may be out of date.");
    retry = setTimeout(connect, Math.min(1000 * 2 ** failures++, 15_000) * (1 + Math.random() / 2));
  });
}

function update(parts) {
  dispatchEvent(new Event("updating"));
  const known = new Set(document.querySelectorAll("[data-announce]"));
  for (const { id, digest, html } of parts) {
    const part = document.getElementById(id);
    const next = document.createElement("template");
    next.innerHTML = html;
    morphChildren(part, next.content);
    part.dataset.digest = digest;
  }
  const news = [...document.querySelectorAll("[data-announce]")].filter((item) => !known.has(item));
  // "Approved" must not stand above the next request, nor "Stopped" below a seat that has moved on.
  if (parts.some(({ id }) => id === "control") || news.some((item) => item.matches(".approval"))) document.getElementById("outcome")?.remove();
  if (news.length > 0) dispatchEvent(new CustomEvent("announce", { detail: news.map((item) => item.dataset.announce).join(" ") }));
  dispatchEvent(new Event("updated"));
}

// Nodes are edited in place, so focus, selection and scroll stay. One with an id is never made into another.
function morphChildren(from, to) {
  const wanted = new Set([...to.children].map((child) => child.id));
  for (const child of Array.from(from.children)) if (child.id && !wanted.has(child.id)) child.remove();
  const kept = new Map([...from.children].filter((child) => child.id).map((child) => [child.id, child]));
  let at = from.firstChild;
  const drop = () => {
    const gone = at;
    at = at.nextSibling;
    gone.remove();
  };
  for (const next of Array.from(to.childNodes)) {
    const same = next.id ? kept.get(next.id) : at && !at.id && at.nodeName === next.nodeName && at;
    if (same && next.id) for (let skipped = at; skipped && !skipped.id; skipped = at) drop();
    if (same && same === at) at = at.nextSibling;
    else from.insertBefore(same || next, at);
    if (same) morph(same, next);
  }
  while (from.contains(at)) drop();
}

function morph(from, to) {
  if (!(from instanceof Element)) {
    if (from.nodeValue !== to.nodeValue) from.nodeValue = to.nodeValue;
    return;
  }
  if (from.hasAttribute("data-fixed") || (from.matches("time") && from.dateTime === to.dateTime)) return;
  for (const name of new Set([...from.getAttributeNames(), ...to.getAttributeNames()])) {
    const value = to.getAttribute(name);
    if (name === "open" || value === from.getAttribute(name)) continue;
    if (value === null) from.removeAttribute(name);
    else from.setAttribute(name, value);
  }
  morphChildren(from, to);
}

addEventListener("announce", ({ detail }) => {
  // A new node is read out even if its words are the last one's.
  document.getElementById("announcer").replaceChildren(Object.assign(document.createElement("span"), { textContent: detail }));
});
document.addEventListener("visibilitychange", connect);
addEventListener("pagehide", disconnect);
addEventListener("pageshow", connect);

// Reloading the answer to a form must not send the form again, or it would replace the token that it shows.
if (live) history.replaceState(null, "", location.href);
