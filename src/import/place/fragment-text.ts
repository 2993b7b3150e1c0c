import { codeTest } from '../../base/markdown/code.js';
import { type Outline, outlineOf } from '../../base/markdown/outline.js';
import { covers, type Range } from '../../base/source-file.js';
import { spell } from '../../compiler/model.js';
import { findFrontmatter, hiddenTagTest } from '../../compiler/syntax.js';
import { type Found, type Token, withTextBetween } from '../../targets/shared/token.js';
import { isQuietText, type Marks, marksIn, NOTES, type Vocabulary } from './marks.js';

/** Where `literal` cannot help, a var stands in for the character that opens the syntax: values are never scanned. */
export const STAND_INS: ReadonlyMap<string, string> = new Map([
  ['<', 'LITERAL_LESS_THAN'],
  ['{', 'LITERAL_BRACE'],
  ['｛', 'LITERAL_WIDE_BRACE'],
  ['$', 'LITERAL_DOLLAR'],
  ['\\', 'LITERAL_BACKSLASH'],
]);

/** A stand-in can itself come to follow a `\` or a `$`, which then needs one too. */
const MAX_ROUNDS = 8;

export interface FragmentText {
  readonly frontmatter: string;
  readonly body: string;
  readonly tokens: readonly Token[];
}

/** Tokens as one text, seen as the compiler will see it. */
class Draft {
  readonly tokens: readonly Token[];
  readonly text: string;
  readonly live: Found[] = [];
  readonly hasOwnLogic: boolean;
  readonly hasTagInCode: boolean;
  readonly isCode: (offset: number) => boolean;
  readonly outline: Outline;
  /** Whether a tag or a note at this offset is shown in a fence or a code span. */
  readonly isShown: (offset: number) => boolean;
  readonly vocabulary: Vocabulary;
  #marks: Marks | undefined;

  constructor(tokens: readonly Token[], vocabulary: Vocabulary) {
    let text = '';
    for (const token of tokens) {
      if (token.kind !== 'text') this.live.push({ start: text.length, end: text.length + token.text.length, token });
      text += token.text;
    }
    this.tokens = tokens;
    this.text = text;
    this.vocabulary = vocabulary;
    this.outline = outlineOf(text);
    this.isCode = codeTest(text, this.outline);
    this.isShown = hiddenTagTest(this.outline, this.isCode);
    this.hasOwnLogic = tokens.some(({ kind }) => kind === 'logic');
    this.hasTagInCode = this.live.some(
      ({ start, token }) =>
        token.kind === 'logic' && [...token.text.matchAll(/\{[%#{]/g)].some(({ index }) => this.isShown(start + index)),
    );
  }

  marksWith(literal: ReadonlySet<string>): Marks {
    const settings = { literal, hasLogicInCode: this.hasTagInCode };
    const { includes, ...others } = marksIn(this, settings, this.vocabulary);
    return { includes: includes.filter((include) => !this.isLive(include)), ...others };
  }

  get marks(): Marks {
    this.#marks ??= this.marksWith(new Set());
    return this.#marks;
  }

  get liveNames(): Set<string> {
    return new Set(this.tokens.flatMap((token) => ('name' in token ? token.name : [])));
  }

  isLive({ start }: Pick<Range, 'start'>): boolean {
    return covers(this.live, start);
  }

  offsetsOf(pattern: RegExp): number[] {
    return Array.from(this.text.matchAll(pattern), ({ index }) => index).filter((start) => !this.isLive({ start }));
  }

  with(found: readonly Found[]): Draft {
    const all = [...found, ...this.live].sort((a, b) => a.start - b.start);
    return found.length ? new Draft(withTextBetween(this.text, all), this.vocabulary) : this;
  }
}

/** In code, `${NAME}` would be left to the shell. */
function respelledInCode({ live, isCode }: Draft): Found[] {
  return live.flatMap(({ token, ...range }) =>
    'name' in token && token.text.startsWith('${') && !token.name.startsWith('KIMI_') && isCode(range.start)
      ? [{ ...range, token: { ...token, text: spell(token.name, '{{NAME}}') } }]
      : [],
  );
}

/** The names that are text here, but that the compiler would fill or complain of. */
function unwantedNames(draft: Draft, vocabulary: Vocabulary): string[] {
  const names = draft.marks.candidates.flatMap((mark) =>
    !draft.isLive(mark) && !isQuietText(mark, vocabulary) ? mark.name : [],
  );
  return [...new Set(names)];
}

/** The characters that would make the compiler misread the draft, whatever its `literal` says. */
function misreadOffsets(draft: Draft, vocabulary: Vocabulary): number[] {
  // These hide the text after them from the scan for marks, so they go first.
  const openers = [
    ...draft.offsetsOf(NOTES).filter((offset) => !draft.isShown(offset)),
    ...draft.offsetsOf(/\$(?=\{)/g).filter((offset) => draft.isLive({ start: offset + 1 })),
    ...draft.live.flatMap(({ start, token }) =>
      token.kind === 'logic' && token.text.startsWith('{') && draft.text[start - 1] === '\\' ? start - 1 : [],
    ),
  ];
  if (openers.length) return openers;
  const { liveNames } = draft;
  if (!liveNames.size && !draft.hasOwnLogic) return [];
  const literal = new Set(unwantedNames(draft, vocabulary).filter((name) => !liveNames.has(name)));
  const { includes, candidates } = draft.marksWith(literal);
  const misread = candidates.flatMap((mark) => {
    if (draft.isLive(mark)) return mark.isEscaped ? [mark.start - 1] : [];
    return liveNames.has(mark.name) && !isQuietText(mark, vocabulary) ? [mark.start] : [];
  });
  return [...includes.map(({ start }) => start), ...misread];
}

function standInAt({ text, hasOwnLogic }: Draft, start: number): Found {
  if (hasOwnLogic && text.startsWith('{%', start))
    return { start, end: start + 2, token: { kind: 'logic', text: '\\{%' } };
  const value = text.charAt(start);
  const name = STAND_INS.get(value) ?? '';
  return { start, end: start + 1, token: { kind: 'var', text: spell(name, '{{NAME}}'), name, value } };
}

function literalSetting(draft: Draft, vocabulary: Vocabulary): string[] {
  const names = unwantedNames(draft, vocabulary);
  if (draft.marksWith(new Set(names)).includes.length) return ['literal: true'];
  const items = names.map((name) => (/^null$/i.test(name) ? `"${name}"` : name));
  return items.length ? [`literal: [${items.join(', ')}]`] : [];
}

function logicSetting(draft: Draft): string[] {
  if (draft.hasTagInCode) return ['promptc: { logic: everywhere }'];
  const wouldRun = draft.vocabulary.logic === 'everywhere' && draft.offsetsOf(/\{|<%/g).some(draft.isCode);
  return wouldRun ? ['promptc: { logic: prose }'] : [];
}

/** Writes a section so that the compiler finds its placeholders, vars and tags in it, and nothing else. */
export function fragmentText(tokens: readonly Token[], vocabulary: Vocabulary): FragmentText {
  let draft = new Draft(tokens, vocabulary);
  draft = draft.with(respelledInCode(draft));
  for (let round = 0, previous: Draft | undefined; draft !== previous && round < MAX_ROUNDS; round++) {
    const current = draft;
    previous = draft;
    draft = draft.with(misreadOffsets(draft, vocabulary).map((offset) => standInAt(current, offset)));
  }
  const settings = [...literalSetting(draft, vocabulary), ...logicSetting(draft)];
  // An empty block keeps the text from being taken for frontmatter or a byte order mark.
  const needsBlock = settings.length || findFrontmatter(draft.text) || draft.text.startsWith('\ufeff');
  return {
    frontmatter: needsBlock ? ['---', ...settings, '---\n'].join('\n') : '',
    body: draft.text,
    tokens: draft.tokens,
  };
}
