import { ignoreProblems } from '../../base/diagnostic.js';
import { codeTest } from '../../base/markdown/code.js';
import { outlineOf } from '../../base/markdown/outline.js';
import { type Range, type SourceFile, withEdits } from '../../base/source-file.js';
import type { TextEdit } from '../../base/text-edit.js';
import type { Fragment } from '../../compiler/model.js';
import {
  COMMENT_OPENER,
  findFrontmatter,
  findOwnNodes,
  hiddenTagTest,
  mayBeMeantToRun,
  NOTE_OPENER,
  paddedYaml,
  recognize,
  recognizeForeign,
  vocabularyOf,
} from '../../compiler/syntax.js';
import { changesBetween } from '../changes.js';
import { setIn } from '../edit-yaml.js';
import type { AgentSources } from './agent-sources.js';

type Node = ReturnType<typeof findOwnNodes>[number];

/** A note that says nothing leaves nothing in the output, but parts the characters that open some syntax. */
const BREAK = '<!-- promptc: -->';

const OPENERS = new RegExp(`${NOTE_OPENER}|${COMMENT_OPENER}|\\{%`, 'gi');

/** Escaping one thing can uncover another that it hid, as a note hides a placeholder. */
const MOST_ROUNDS = 6;

/** A fragment's new text, while it is being made to mean no more than the edited output says. */
class Draft {
  text: string;
  /** Names that only the frontmatter can keep as text. */
  readonly literal = new Set<string>();
  bodyStart: number;
  /** The places of syntax that is meant: the source's own, and the escapes made here. */
  #meant: number[];
  readonly #fragment: Fragment;
  readonly #sources: AgentSources;
  readonly #live: ReadonlySet<string>;

  constructor(fragment: Fragment, sources: AgentSources, live: ReadonlySet<string>) {
    this.text = fragment.source.text;
    this.bodyStart = fragment.bodyStart;
    this.#fragment = fragment;
    this.#sources = sources;
    this.#live = live;
    this.#meant = this.#scan().flatMap(({ start, node }) => (node && this.#isText(node) ? [] : start));
  }

  apply(edits: readonly (Range & { readonly text: string })[]): void {
    const moved = (offset: number, reach: number): number =>
      edits.reduce(
        (sum, { start, end, text }) =>
          end <= offset && start < offset + reach ? sum + text.length - end + start : sum,
        offset,
      );
    const isKept = (offset: number): boolean => !edits.some(({ start, end }) => start <= offset && offset < end);
    this.#meant = this.#meant.filter(isKept).map((offset) => moved(offset, 1));
    this.bodyStart = moved(this.bodyStart, 0);
    this.text = withEdits(this.text, edits);
  }

  /** Where syntax starts. A tag has no node, and nor has a note that is never closed. */
  #scan(): { readonly start: number; readonly node?: Node }[] {
    const { text, bodyStart } = this;
    const fragment = this.#fragment;
    const outline = outlineOf(text, bodyStart);
    const isCode = codeTest(text, outline);
    const literal = fragment.literal === true || new Set([...fragment.literal, ...this.literal]);
    const hasLogic = literal !== true;
    const hidesTag = hiddenTagTest(outline, isCode, fragment.hasLogicInCode);
    const source: SourceFile = { path: '', text };
    const frontmatter = { ...fragment, bodyStart, literal };
    const nodes = findOwnNodes(source, frontmatter, outline, isCode, ignoreProblems);
    const hidesNote = hiddenTagTest(outline, isCode);
    const isActive = (opener: string, start: number): boolean => {
      if (opener.startsWith('<')) return !hidesNote(start);
      return hasLogic && (!hidesTag(start) || nodes.some((node) => node.type === 'backslash' && node.end === start));
    };
    const openers = [...text.matchAll(OPENERS)].filter(
      ({ 0: opener, index }) => index >= bodyStart && isActive(opener, index),
    );
    const isListed = (offset: number): boolean =>
      Boolean(fragment.literalTexts?.some((each) => text.startsWith(each, offset)));
    return [
      ...openers.flatMap(({ index }) => (isListed(index) ? [] : { start: index })),
      ...nodes.flatMap((node) => ('isEscaped' in node || node.type === 'codeTag' ? { start: node.start, node } : [])),
    ];
  }

  #readingOf(node: Node): string {
    const { built, manifest } = this.#sources;
    const vocabulary = vocabularyOf(built.agent, manifest);
    if (node.type === 'codeTag') return mayBeMeantToRun(node.text, vocabulary) ? 'unknown' : 'text';
    if (node.type === 'foreign') return recognizeForeign(node, vocabulary).kind === 'text' ? 'text' : 'unknown';
    if (node.type !== 'placeholder') return 'placeholder';
    if (manifest.literal.has(node.name)) return 'text';
    const { kind } = recognize(node, vocabulary);
    const isRuntimes = built.agent.targets.some(({ name }) =>
      manifest.targets.get(name)?.runtimeVariables?.includes(node.name),
    );
    return kind === 'unknown' && node.spelling === '${NAME}' && isRuntimes && !node.isEscaped ? 'text' : kind;
  }

  /** A loop's item is text to anyone who does not know the loop, so what is in a loop counts as meant. */
  #isText(node: Node): boolean {
    const place = { source: this.#fragment.source, start: node.start, end: node.end };
    return this.#readingOf(node) === 'text' && !this.#sources.blocksAround(place).length;
  }

  /** What to put where, so that this is text. */
  #escapeOf(start: number, node: Node | undefined): { readonly start: number; readonly text: string } | undefined {
    if (!node) return this.text[start] === '{' ? { start, text: '\\' } : { start: start + 2, text: BREAK };
    const reading = this.#readingOf(node);
    if (reading === 'text' || this.#live.has(this.text.slice(start, node.end))) return undefined;
    if (node.type === 'codeTag') return { start, text: '\\' };
    const startsWord = node.type === 'placeholder' ? node.startsWord : /^[\s`]?$/.test(this.text.charAt(start - 1));
    if (startsWord && reading !== 'undeclared' && reading !== 'ambiguous') return { start, text: '\\' };
    if (node.type === 'placeholder') {
      const isUsed = this.#scan().some(
        (other) =>
          other.node?.type === 'placeholder' && other.node.name === node.name && this.#meant.includes(other.start),
      );
      const hasOwnFrontmatter = this.#sources.ownsFrontmatter(this.#fragment);
      if (!isUsed && hasOwnFrontmatter) this.literal.add(node.name);
      if ((!isUsed && hasOwnFrontmatter) || node.isInCode) return undefined;
    }
    return { start: start + 1, text: BREAK };
  }

  /** Returns whether there was anything to escape. */
  escape(): boolean {
    const found = this.#scan().filter(({ start }) => !this.#meant.includes(start));
    const escapes = found.flatMap(({ start, node }) => this.#escapeOf(start, node) ?? []);
    for (const { start, text } of escapes.sort((a, b) => b.start - a.start)) {
      this.apply([{ start, end: start, text }]);
      this.#meant.push(text === BREAK ? start : start + 1);
    }
    return escapes.length > 0;
  }
}

function withLiteral({ text, bodyStart, literal }: Draft, fragment: Fragment): string {
  const names = [...(fragment.literal === true ? [] : fragment.literal), ...literal];
  const block = findFrontmatter(text);
  if (!bodyStart || !block) {
    // An empty block keeps text that starts with `---` from being read as the fragment's own frontmatter.
    if (!literal.size) return block ? `---\n---\n${text}` : text;
    return `---\n${setIn('', ['literal'], names)}---\n${text}`;
  }
  if (!literal.size) return text;
  const { start, end } = block.yaml;
  return text.slice(0, start) + setIn(paddedYaml(text, block).slice(start), ['literal'], names) + text.slice(end);
}

/** In a template a backslash escapes nothing, so each opener is printed as a string. */
function asJinjaText({ at, text }: TextEdit): TextEdit {
  const { source, start, end } = at;
  const opensWithNeighbour = /^[{%#]/.test(text) && source.text[start - 1] === '{';
  const from = start - Number(opensWithNeighbour);
  const openers = /^[{%#]/.test(source.text.charAt(end)) ? /\{[{%#]|\{$/g : /\{[{%#]/g;
  return {
    at: { source, start: from, end },
    text: (source.text.slice(from, start) + text).replace(openers, '{{ "$&" }}'),
  };
}

/** The same edits of one fragment, with escapes for new text that the compiler would take for its own syntax. */
export function withEscapes(
  edits: readonly TextEdit[],
  fragment: Fragment,
  sources: AgentSources,
  live: ReadonlySet<string>,
): readonly TextEdit[] {
  if (fragment.isJinja) return edits.map(asJinjaText);
  const { source } = fragment;
  const draft = new Draft(fragment, sources, live);
  draft.apply(edits.map(({ at, text }) => ({ ...at, text })));
  const unescaped = draft.text;
  for (let round = 0; round < MOST_ROUNDS && draft.escape(); round++);
  const text = sources.ownsFrontmatter(fragment) ? withLiteral(draft, fragment) : draft.text;
  if (text === unescaped) return edits;
  return changesBetween(source.text, text).map(({ start, end, text: typed }) => ({
    at: { source, start, end },
    text: typed,
  }));
}
