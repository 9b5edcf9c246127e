// Follows an event stream while the tab is shown, and returns a function that stops it.
// address() gives the URL of each connection. Each of handlers gets the parsed JSON of the events of its name.
// warn(text) hears why the page is out of date, and "" once it is not.
export function follow(address, handlers, warn = (text) => dispatchEvent(new CustomEvent("stale", { detail: text }))) {
  let source, retry, failures = 0, ended = false;

  function disconnect() {
    source?.close();
    clearTimeout(retry);
  }

  function stop() {
    ended = true;
    disconnect();
  }

  function connect() {
    disconnect();
    if (ended || document.hidden) return;
    source = new EventSource(address());
    for (const [name, handle] of Object.entries(handlers)) source.addEventListener(name, (event) => handle(JSON.parse(event.data)));
    source.addEventListener("open", () => {
      failures = 0;
      warn("");
    });
    source.addEventListener("end", (event) => {
      stop();
      warn(event.data);
    });
    // The browser's own retry would use the old address.
    source.addEventListener("error", () => {
      disconnect();
      if (failures > 0) warn("Reconnecting. What you see may be out of date.");
      retry = setTimeout(connect, Math.min(1000 * 2 ** failures++, 15_000) * (1 + Math.random() / 2));
    });
  }

  document.addEventListener("visibilitychange", connect);
  addEventListener("pagehide", disconnect);
  addEventListener("pageshow", (event) => event.persisted && connect());
  connect();
  return stop;
}
