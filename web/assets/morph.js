
// Nodes are edited in place, so focus, selection and scroll stay. One with an id is never made into another.
export function morphChildren(from, to) {
  const wanted = new Set([...to.children].map((child) => child.id));
  for (const child of Array.from(from.children)) if (child.id && !wanted.has(child.id)) child.remove();
  const kept = new Map([...from.children].filter((child) => child.id).map((child) => [child.id, child]));
  let at = from.firstChild;
  const drop = () => {
    const gone = at;
    at = at.nextSibling;
    gone.remove();
  };
  for (const next of Array.from(to.childNodes)) {
    const same = next.id ? kept.get(next.id) : at && !at.id && at.nodeName === next.nodeName && at;
    if (same && next.id) for (let skipped = at; skipped && !skipped.id; skipped = at) drop();
    if (same && same === at) at = at.nextSibling;
    else from.insertBefore(same || next, at);
    if (same) morph(same, next);
  }
  while (from.contains(at)) drop();
}

function morph(from, to) {
  if (!(from instanceof Element)) {
    if (from.nodeValue !== to.nodeValue) from.nodeValue = to.nodeValue;
    return;
  }
  if (from.hasAttribute("data-fixed") || (from.matches("time") && from.dateTime === to.dateTime)) return;
  for (const name of new Set([...from.getAttributeNames(), ...to.getAttributeNames()])) {
    const value = to.getAttribute(name);
    if (name === "open" || value === from.getAttribute(name)) continue;
    if (value === null) from.removeAttribute(name);
    else from.setAttribute(name, value);
  }
  morphChildren(from, to);
}
