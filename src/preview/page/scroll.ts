// Keeps the reader's place in each view, through edits above it and visits to other views.

interface Anchor {
  readonly key: string | undefined;
  /** From the top of the view. */
  readonly offset: number;
}

interface ScrollPlace {
  readonly top: number;
  readonly left: number;
  /** The lines that were in sight. There are several, since an edit may change some. */
  readonly anchors: readonly Anchor[];
}

const MOST_ANCHORS = 20;

const places = new Map<string, ScrollPlace>();

function scroller(): HTMLElement | null {
  return document.querySelector('.usage .panel') ?? document.querySelector('.content');
}

function linesIn(view: HTMLElement): HTMLElement[] {
  return [...view.querySelectorAll<HTMLElement>('.line')];
}

function offsetIn(view: HTMLElement, line: HTMLElement): number {
  return line.getBoundingClientRect().top - view.getBoundingClientRect().top;
}

export function rememberScroll(name: string): void {
  const view = scroller();
  if (!view) return;
  const lines = view.scrollTop > 0 ? linesIn(view) : [];
  const first = lines.findIndex((line) => offsetIn(view, line) >= 0);
  const inSight = first === -1 ? lines.slice(-1) : lines.slice(first, first + MOST_ANCHORS);
  const anchors = inSight.map((line) => ({ key: line.dataset.key, offset: offsetIn(view, line) }));
  places.set(name, { top: view.scrollTop, left: view.scrollLeft, anchors });
}

/** Goes by the first remembered line that occurs once. A view that was never open starts at the top. */
export function restoreScroll(name: string): void {
  const view = scroller();
  if (!view) return;
  const { top = 0, left = 0, anchors = [] } = places.get(name) ?? {};
  const linesByKey = Map.groupBy(anchors.length ? linesIn(view) : [], (line) => line.dataset.key);
  const anchor = anchors.find(({ key }) => linesByKey.get(key)?.length === 1);
  const line = anchor && linesByKey.get(anchor.key)?.[0];
  const wanted = anchor && line ? view.scrollTop + offsetIn(view, line) - anchor.offset : top;
  if (Math.abs(wanted - view.scrollTop) >= 1 || left !== view.scrollLeft) view.scrollTo(left, wanted);
}
