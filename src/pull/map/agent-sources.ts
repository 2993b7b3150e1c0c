import type { Range, Span } from '../../base/source-file.js';
import { type BuiltAgent, type Fragment, type Manifest, nodesOf, type Segment } from '../../compiler/model.js';

/** The files that one agent's text is made from, and what they do to the text that is put in them. */
export class AgentSources {
  readonly built: BuiltAgent;
  readonly manifest: Manifest;
  readonly #fragments: ReadonlyMap<string, Fragment>;
  readonly #blocks = new Map<Fragment, Range[]>();

  constructor(built: BuiltAgent, manifest: Manifest) {
    this.built = built;
    this.manifest = manifest;
    this.#fragments = new Map([...built.texts].flatMap((text) => (text.isSnippet ? [] : [[text.source.path, text]])));
  }

  /** Nothing for a place in the manifest or in a tool's XML. */
  fragmentAt(place: Span | undefined): Fragment | undefined {
    return place && this.#fragments.get(place.source.path);
  }

  /** Whether a fragment's frontmatter is read by promptc, rather than passed on to a runtime. */
  ownsFrontmatter(fragment: Fragment): boolean {
    return fragment.literalTexts === undefined;
  }

  /** The branches and loops that hold all of a span, outermost first. */
  blocksAround(place: Span): Range[] {
    const fragment = this.fragmentAt(place);
    if (!fragment) return [];
    const blocks = this.#blocks.get(fragment) ?? [...nodesOf(fragment.tree, 'if'), ...nodesOf(fragment.tree, 'for')];
    this.#blocks.set(fragment, blocks);
    return blocks.filter(({ start, end }) => start < place.start && place.end < end).sort((a, b) => a.start - b.start);
  }

  /** The first tag that starts inside a span. */
  tagIn(place: Span): Span | undefined {
    const tree = this.fragmentAt(place)?.tree;
    if (!tree) return undefined;
    const tags = [
      ...nodesOf(tree, 'branch').map(({ tag }) => tag),
      ...nodesOf(tree, 'if').map(({ endTag }) => endTag),
      ...nodesOf(tree, 'empty').map(({ tag }) => tag),
      ...nodesOf(tree, 'set'),
      ...nodesOf(tree, 'for').flatMap(({ tag, endTag }) => [tag, endTag]),
    ];
    const [first] = tags
      .filter(({ start }) => start >= place.start && start < place.end)
      .sort((a, b) => a.start - b.start);
    return first && { source: place.source, start: first.start, end: first.end };
  }

  /** How many includes, branches and loops a segment is in. */
  depthOf({ origin, includedAt = [] }: Segment): number {
    const places = origin ? [origin, ...includedAt] : includedAt;
    return places.reduce((sum, place) => sum + this.blocksAround(place).length, includedAt.length);
  }

  /** What these includes put in front of each line that they bring in. */
  marginOf(includedAt: readonly Span[]): string {
    const margins = includedAt.map(({ source: { text }, start, end }) => {
      const before = text.slice(text.lastIndexOf('\n', start) + 1, start);
      return /^[ \t>]*$/.test(before) && /^[ \t]*(?:\n|$)/.test(text.slice(end)) ? before : '';
    });
    return margins.reverse().join('');
  }

  /** How much deeper the headings of the listed fragment that brought a place in are in the output. */
  headingOffsetOf(place: Span, includedAt: readonly Span[]): number {
    const listed = this.fragmentAt(includedAt.at(-1) ?? place);
    return this.built.linked.list.find(({ parsed }) => parsed === listed)?.entry.headingOffset ?? 0;
  }
}

export function pointAt({ source }: Span, offset: number): Span {
  return { source, start: offset, end: offset };
}
