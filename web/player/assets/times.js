// Shows times in the player's zone, and deadlines by the service's clock, since the player's may be wrong.
const skew = Date.parse(document.getElementById("live")?.dataset.now) - Date.now() || 0;

function timeText(at, style) {
  const now = new Date(Date.now() + skew);
  const seconds = Math.max(0, Math.floor((at - now) / 1000));
  if (style === "left" && seconds < 3600) return seconds < 120 ? `in ${seconds} s` : `in ${Math.floor(seconds / 60)} min`;
  const day = at.toDateString() === now.toDateString() ? {} : { day: "numeric", month: "short" };
  return (style === "left" ? "at " : "") + at.toLocaleString(undefined, { ...day, hour: "numeric", minute: "2-digit" });
}

function showTimes(selector) {
  for (const time of document.querySelectorAll(selector)) {
    const text = timeText(new Date(time.dateTime), time.dataset.style);
    if (time.textContent !== text) time.textContent = text;
  }
}

showTimes("time");
addEventListener("updated", () => showTimes("time"));
setInterval(() => showTimes("time[data-style=left]"), 1000);
