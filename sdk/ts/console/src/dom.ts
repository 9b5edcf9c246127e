// The only file that writes the panel's content. Strings become text nodes, and nothing is ever parsed as HTML.

export interface View {
  tag: string;
  attributes: Record<string, string>;
  /** A view with a key keeps its element, and so its focus and scroll, as others come and go. */
  key?: string;
  onClick?: () => void;
  children: (View | string)[];
}

export type Child = View | string | false | undefined | Child[];

interface Props {
  key?: string;
  onClick?: () => void;
  attributes?: Record<string, string>;
}

/** `h('div.row.dim', ...)` has the classes seatline-console-row and seatline-console-dim. */
export function h(selector: string, props: Props, ...children: Child[]): View {
  const [tag = 'div', ...classes] = selector.split('.');
  const attributes = { ...props.attributes };
  if (classes.length > 0) attributes.class = classes.map((name) => `seatline-console-${name}`).join(' ');
  return { ...props, tag, attributes, children: flatten(children) };
}

const flatten = (child: Child): (View | string)[] => (Array.isArray(child) ? child.flatMap(flatten) : child ? [child] : []);

// Characters that could hide or reorder what a player approves. Emoji and some scripts need their joiners.
const unseen = /\r(?!\n)|(?![\t\r\n]|(?<=\P{ASCII})\p{Join_Control})[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

const visible = (text: string) => text.replace(unseen, (c) => `\\u{${c.codePointAt(0)?.toString(16)}}`);

const drawn = new WeakMap<Node, View | string>();
const identity = (view?: View | string) => (typeof view === 'object' ? `${view.tag} ${view.key ?? ''}` : '');

/** Changes only what differs, so that a poll does not disturb a player who is reading or selecting. */
export function draw(parent: Element, content: Child): void {
  const unused = Array.from(parent.childNodes);
  const placed = flatten(content).map((view) => {
    const i = unused.findIndex((node) => drawn.has(node) && identity(drawn.get(node)) === identity(view));
    const page = parent.ownerDocument;
    const node = (i >= 0 && unused.splice(i, 1)[0]) || (typeof view === 'string' ? page.createTextNode('') : page.createElement(view.tag));
    if (typeof view !== 'string') update(node as HTMLElement, view);
    else if (drawn.get(node) !== view) node.textContent = visible(view);
    drawn.set(node, view);
    return node;
  });
  unused.forEach((node) => node.remove());
  placed.forEach((node, i) => {
    if (parent.childNodes[i] !== node) parent.insertBefore(node, parent.childNodes[i] ?? null);
  });
}

function update(element: HTMLElement, view: View) {
  for (const name of element.getAttributeNames()) {
    if (!(name in view.attributes)) element.removeAttribute(name);
  }
  for (const [name, value] of Object.entries(view.attributes)) {
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
  element.onclick = view.onClick ?? null;
  draw(element, view.children);
}
