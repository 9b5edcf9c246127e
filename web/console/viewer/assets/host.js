// Runs in the sandboxed frame, before the studio's script, which shares its world and may undo any of it.
// Safety comes from the sandbox and not from here.
(() => {
  "use strict";
  const root = document.getElementById("root"), linesBefore = Number(document.currentScript.dataset.lines);
  const tell = (message) => parent.postMessage(message, "*");
  addEventListener("error", ({ message, lineno }) => tell({ error: lineno > linesBefore ? `${message} (line ${lineno - linesBefore})` : message }));
  addEventListener("unhandledrejection", ({ reason }) => tell({ error: String(reason) }));
  addEventListener("message", ({ source, data }) => {
    if (source === parent) tell({ drawn: globalThis.render(data, root) !== false, height: root.offsetHeight });
  });
  addEventListener("load", () => tell({ drawn: false }));
  new ResizeObserver(() => tell({ height: root.offsetHeight })).observe(root);
})();
