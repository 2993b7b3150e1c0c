import { longestRisingRun } from '../../base/order.js';

/** Strings become text nodes. Nothing on the page is ever parsed as HTML. */
export type Child = Node | string | false | null | undefined | readonly Child[];

type Attributes = Readonly<Record<string, string | number | boolean | undefined>>;

function setAttribute(element: HTMLElement, name: string, value: string): void {
  // The content security policy refuses a style attribute, but not the same styles set as a property.
  if (name === 'style') element.style.cssText = value;
  else element.setAttribute(name, value);
}

function append(parent: HTMLElement, child: Child): void {
  if (!child) return;
  if (typeof child === 'string' || child instanceof Node) parent.append(child);
  else for (const each of child) append(parent, each);
}

/** An element, from a tag with its classes (`span.chip.added`). `data-key` tells it from its siblings in `patch`. */
export function h(selector: string, attributes: Attributes = {}, ...children: Child[]): HTMLElement {
  const [tag = 'div', ...classes] = selector.split('.');
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(' ');
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) setAttribute(element, name, value === true ? '' : String(value));
  }
  append(element, children);
  return element;
}

function keyedChildren(parent: Node): Map<string, ChildNode> {
  const seen = new Map<string, number>();
  return new Map(
    [...parent.childNodes].map((node) => {
      const key = node instanceof HTMLElement ? `${node.tagName} ${node.className} ${node.dataset.key}` : '';
      const occurrence = seen.get(key) ?? 0;
      seen.set(key, occurrence + 1);
      return [`${occurrence} ${key}`, node];
    }),
  );
}

function update(node: Node, wanted: Node): void {
  if (!(node instanceof HTMLElement && wanted instanceof HTMLElement)) {
    if (node.nodeValue !== wanted.nodeValue) node.nodeValue = wanted.nodeValue;
    return;
  }
  // What the reader has unfolded stays so.
  if (node instanceof HTMLDetailsElement) wanted.toggleAttribute('open', node.open);
  for (const name of node.getAttributeNames()) if (!wanted.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of wanted.attributes)
    if (node.getAttribute(name) !== value) setAttribute(node, name, value);
  // Once used, a control no longer follows its attributes.
  if (node instanceof HTMLOptionElement) node.selected = node.defaultSelected;
  if (node instanceof HTMLInputElement) {
    node.checked = node.defaultChecked;
    if (node.type === 'search' && node !== document.activeElement) node.value = node.defaultValue;
  }
  patch(node, wanted);
  if (node instanceof HTMLTextAreaElement && node !== document.activeElement) node.value = node.defaultValue;
}

/** Gives `parent` the children of `wanted`. Nodes that stay are kept, and with them focus, selection and scrolling. */
export function patch(parent: HTMLElement, wanted: HTMLElement): void {
  const [present, next] = [keyedChildren(parent), keyedChildren(wanted)];
  const ranks = new Map([...next.keys()].map((key, rank) => [key, rank]));
  const keptKeys = [...present.keys()].filter((key) => next.has(key));
  // A node that is moved loses its focus and its hold on the scroll position, so move the fewest.
  const inOrder = longestRisingRun(keptKeys.map((key) => ranks.get(key) ?? 0));
  const unmoved = new Set(keptKeys.filter((_key, index) => inOrder.has(index)));
  for (const [key, node] of present) if (!unmoved.has(key)) node.remove();
  let position = parent.firstChild;
  for (const [key, node] of next) {
    const kept = present.get(key);
    if (kept) update(kept, node);
    if (kept === position) position = kept.nextSibling;
    else parent.insertBefore(kept ?? node, position);
  }
}
