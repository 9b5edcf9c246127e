// The copy buttons are hidden until this runs.
document.documentElement.classList.add("scripted");

addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const text = document.getElementById(button.dataset.copy);
  let result = "Copied";
  try {
    await navigator.clipboard.writeText(text.textContent);
  } catch {
    // There is no clipboard without TLS or permission.
    getSelection().selectAllChildren(text);
    result = "Selected";
  }
  const label = button.firstElementChild;
  label.textContent = result;
  dispatchEvent(new CustomEvent("announce", { detail: result }));
  setTimeout(() => (label.textContent = "Copy"), 2000);
});
