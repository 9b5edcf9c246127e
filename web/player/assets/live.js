// Keeps the page's parts fresh. The other scripts hear "updating" before each change, and "updated" after it.
import { follow, morphChildren } from "./stream.js";

const live = document.getElementById("live");
const stale = document.getElementById("stale");

function warn(text) {
  stale.firstElementChild.textContent = text;
  stale.hidden = !text;
}

function address() {
  const url = new URL(live.dataset.stream, location.href);
  for (const part of document.querySelectorAll(".part")) url.searchParams.set(part.id, part.dataset.digest);
  return url;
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

addEventListener("announce", ({ detail }) => {
  // A new node is read out even if its words are the last one's.
  document.getElementById("announcer").replaceChildren(Object.assign(document.createElement("span"), { textContent: detail }));
});
if (live) follow(address, { parts: update }, warn);

// Reloading the answer to a form must not send the form again, or it would replace the token that it shows.
if (live) history.replaceState(null, "", location.href);
