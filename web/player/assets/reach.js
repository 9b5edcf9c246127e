// Keeps in reach what waits for the player: a request that they have scrolled past, and the Save of a form that they have changed.
const stopBarPx = 100;

function remind() {
  const reminder = document.getElementById("waiting");
  if (reminder) reminder.hidden = !(document.querySelector(".approval")?.getBoundingClientRect().bottom < stopBarPx);
}

remind();
addEventListener("updated", remind);
addEventListener("scroll", remind, { passive: true });
addEventListener("input", (event) => event.target.form?.classList.add("edited"));
