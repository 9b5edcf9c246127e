import { follow, morphChildren } from "./stream.js";

addEventListener("stale", ({ detail }) => Object.assign(document.getElementById("stale"), { textContent: detail, hidden: !detail }));

function update(regions) {
  for (const [id, html] of Object.entries(regions)) {
    const region = document.getElementById(id);
    const next = document.createElement("template");
    next.innerHTML = html;
    if (region) morphChildren(region, next.content);
  }
  dispatchEvent(new Event("updated"));
}

if ("live" in document.body.dataset) follow(() => location.href, { regions: update });

// Reloading the answer to a form must not send the form again.
if ("posted" in document.body.dataset) history.replaceState(null, "", document.referrer.startsWith(`${location.origin}/`) ? document.referrer : location.href);
