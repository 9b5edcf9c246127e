
const root = document.documentElement;
const dialog = document.getElementById("confirm");
let asking, confirmed;

// Captured, so that it comes before the guard against sending a form twice.
addEventListener("submit", (event) => {
  const { target: form, submitter: button } = event;
  if (!button?.dataset.confirm || button === confirmed) return;
  event.preventDefault();
  asking = { form, button, action: form.getAttribute("action") };
  document.getElementById("confirm-text").textContent = button.dataset.confirm;
  document.getElementById("confirm-yes").textContent = button.textContent;
  dialog.showModal();
}, true);

dialog?.addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  dialog.close();
  const { form, button, action } = asking;
  // A live region may have reused the form for another row while the dialog was open.
  if (target.id !== "confirm-yes" || form.getAttribute("action") !== action || button.form !== form) return;
  confirmed = button;
  form.requestSubmit(button);
  confirmed = undefined;
});

async function copy(button) {
  const text = button.previousElementSibling;
  let result = "Copied";
  try {
    await navigator.clipboard.writeText(text.textContent);
  } catch {
    // There is no clipboard without TLS or permission.
    getSelection().selectAllChildren(text);
    result = "Selected";
  }
  button.textContent = document.getElementById("announcer").textContent = result;
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

function switchTheme() {
  const dark = root.dataset.theme === "system" ? matchMedia("(prefers-color-scheme: dark)").matches : root.dataset.theme === "dark";
  root.dataset.theme = dark ? "light" : "dark";
  // A cookie, so that the next page arrives in the right colours.
  document.cookie = `seatline_console_theme=${root.dataset.theme}; path=/console; max-age=31536000; samesite=lax`;
  dispatchEvent(new Event("theme"));
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) if (!menu.contains(except)) menu.open = false;
}

addEventListener("click", ({ target }) => {
  closeMenus(target);
  if (target.closest("[data-copy]")) copy(target.closest("[data-copy]"));
  if (target.closest("#theme")) switchTheme();
  if (target.closest("[data-back]")) history.back();
});
addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus(null));
addEventListener("change", ({ target }) => target.matches(".filters select") && target.form.requestSubmit());

// On a narrow screen the navigation is a strip that scrolls.
const here = document.querySelector(".sidebar [aria-current]");
if (here) here.parentElement.scrollLeft = here.offsetLeft - 48;
