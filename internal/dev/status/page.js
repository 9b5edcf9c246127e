// Fetches the page again and again, and swaps in only the parts that the server has changed, so
// that a selection or an opened report stays as it is.

/** @param {Document} page */
const parts = (page) => [...page.querySelectorAll("main > [id]")];

const served = new Map(parts(document).map((part) => [part.id, part.outerHTML]));

async function refresh() {
  const response = await fetch(location.href, { signal: AbortSignal.timeout(5000) });
  if (!response.ok) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  document.title = page.title;
  for (const part of parts(page)) {
    if (served.get(part.id) === part.outerHTML) continue;
    served.set(part.id, part.outerHTML);
    document.getElementById(part.id)?.replaceWith(part);
  }
}

for (;;) {
  await new Promise((resolve) => setTimeout(resolve, 500));
  const answered = await refresh().then(() => true, () => false);
  document.getElementById("offline")?.toggleAttribute("hidden", answered);
}

export {};
