
// Times are relative to the service's clock, since the operator's may be wrong.
const skew = Date.parse(document.body.dataset.now) - Date.now();
const units = [[86_400, "d"], [3600, "h"], [60, "min"], [1, "s"]];

function relative(at) {
  const ahead = (at - Date.now() - skew) / 1000, seconds = Math.abs(ahead);
  if (seconds < 5) return "just now";
  if (seconds > 30 * 86_400) return at.toLocaleDateString(undefined, { dateStyle: "medium" });
  const [size, unit] = units.find(([least]) => seconds >= least);
  return ahead > 0 ? `in ${Math.round(seconds / size)} ${unit}` : `${Math.floor(seconds / size)} ${unit} ago`;
}

function showTimes() {
  if (document.hidden) return;
  for (const time of document.querySelectorAll("time[datetime]:not([data-fixed])")) {
    const at = new Date(time.dateTime), text = relative(at);
    if (time.textContent !== text) Object.assign(time, { textContent: text, title: at.toLocaleString() });
  }
}

showTimes();
addEventListener("updated", showTimes);
setInterval(showTimes, 1000);
