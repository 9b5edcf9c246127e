// A second click on Allow would cancel the first one's redirect, and find its request already answered.
const sending = new Set();

addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  if (sending.has(event.target)) return event.preventDefault();
  sending.add(event.target);
  // The page stays if the answer opens an app, or if the player stops it.
  setTimeout(() => sending.delete(event.target), 5000);
});

// A folded section's line was written by the server, so it is untrue once a field has changed.
addEventListener("input", (event) => event.target.closest(".fold")?.classList.add("changed"));

addEventListener("pageshow", () => sending.clear());
