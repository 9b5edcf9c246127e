// A click must do what the player saw when they aimed it. So a button that has just arrived or moved rests for a
// moment, and a request that follows on another's going stays covered until the player asks for it.
const restMs = 1000;
const followsMs = 5000;
let places = new Map(), requests = [], lastGone = -Infinity;

const guarded = () => [...document.querySelectorAll("[data-guard]")];
const placeOf = (button) => button.getBoundingClientRect();
const rest = (button) => button.animate({ opacity: [0.35, 0.35, 1] }, restMs);

// The second half of a double click can land on the page that answers the first.
if (document.querySelector("#outcome, #problems")) guarded().forEach(rest);

addEventListener("updating", () => {
  places = new Map(guarded().map((button) => [button, placeOf(button)]));
  requests = [...document.querySelectorAll(".approval")];
});

addEventListener("updated", () => {
  if (requests.some((request) => !request.isConnected)) lastGone = performance.now();
  for (const request of document.querySelectorAll(".approval")) {
    if (!requests.includes(request) && performance.now() - lastGone < followsMs) request.classList.add("unread");
  }
  for (const button of guarded()) {
    const was = places.get(button), now = placeOf(button);
    if (!was || Math.hypot(was.x - now.x, was.y - now.y) > 4) rest(button);
  }
});

addEventListener("click", (event) => {
  if (event.target.closest("[data-guard]")?.getAnimations().length > 0) {
    event.preventDefault();
    dispatchEvent(new CustomEvent("announce", { detail: "The page has just changed. Check it, and press again." }));
  }
  const request = event.target.closest("[data-uncover]")?.form;
  if (request) {
    request.classList.remove("unread");
    request.querySelector(".listing")?.focus();
    guarded().forEach(rest);
  }
});
