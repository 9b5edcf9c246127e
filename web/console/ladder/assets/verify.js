const [button, progress, result] = ["verify", "verify-progress", "verify-result"].map((id) => document.getElementById(id));

function show(text, tone) {
  Object.assign(result, { textContent: text, className: tone });
  progress.hidden = tone !== "busy";
}

// Not the frame's follow(), which would begin a long check again whenever the tab came back.
button.addEventListener("click", () => {
  if (!progress.hidden) return;
  show("Checking every row. Keep this page open.", "busy");
  const source = new EventSource(button.dataset.stream);
  const finish = (text, tone) => {
    source.close();
    show(text, tone);
  };
  source.addEventListener("finding", ({ data }) => {
    const { sound, text } = JSON.parse(data);
    finish(text, sound ? "good" : "bad");
  });
  source.addEventListener("end", ({ data }) => finish(data, "refused"));
  source.addEventListener("error", () => finish("The connection was lost before the check ended. Try again.", "refused"));
});
