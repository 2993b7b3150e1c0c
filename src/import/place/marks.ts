import type { Report } from '../../base/diagnostic.js';
import type { Range } from '../../base/source-file.js';
import {
  type FragmentFile,
  findOwnNodes,
  NO_FRONTMATTER,
  nodesOf,
  type PlaceholderNode,
  parseSnippet,
  type Reading,
  recognize,
  type Vocabulary,
} from '../../compiler/index.js';

// All that import asks the compiler about how a fragment's text will be read.

export type { Vocabulary };

/** What may be a placeholder or a var. */
export type Candidate = PlaceholderNode;

/** The includes in a text, and what may be a placeholder or a var. */
export interface Marks {
  /** Includes and logic, which no list of names under `literal` turns into text. */
  readonly includes: readonly Range[];
  readonly candidates: readonly Candidate[];
  /** Each `{{item.field}}` in code, which is text unless a loop has that item. */
  readonly fieldsInCode: readonly (Range & { readonly name: string })[];
}

/** The frontmatter settings that change how a fragment is read. */
interface MarkSettings {
  readonly isJinja: boolean;
  readonly literal: ReadonlySet<string>;
  readonly hidesTag: (offset: number) => boolean;
}

/** `text` is a fragment's body, with no frontmatter. */
export function marksIn(text: string, settings: MarkSettings, isCode: (offset: number) => boolean): Marks {
  const unclosedTags: Range[] = [];
  const report: Report = ({ code, at }) => {
    if (code === 'tag-invalid' && typeof at === 'object' && text.startsWith('{%', at.start)) unclosedTags.push(at);
  };
  const marks = findOwnNodes({ path: '', text }, { ...NO_FRONTMATTER, ...settings }, isCode, report, settings.hidesTag);
  const syntax = marks.flatMap((mark): Range | never[] => {
    if (mark.type === 'backslash') return { start: mark.end, end: mark.end + 2 };
    if (mark.type === 'field') return !mark.isInCode || mark.isEscaped ? mark : [];
    return mark.type === 'include' || mark.type === 'tag' ? mark : [];
  });
  return {
    includes: [...new Map([...syntax, ...unclosedTags].map((range) => [range.start, range])).values()],
    candidates: marks.filter((mark) => mark.type === 'placeholder'),
    fieldsInCode: marks.flatMap((mark) => (mark.type === 'field' && mark.isInCode && !mark.isEscaped ? mark : [])),
  };
}

/** In an original a note is ordinary text, so it must not hide what is in it. */
export function candidatesIn(text: string): Candidate[] {
  return nodesOf(parseSnippet(text.replaceAll('promptc:', 'promptc;')).tree, 'placeholder');
}

export function candidatesOf({ fragment }: FragmentFile): Candidate[] {
  return nodesOf(fragment.tree, 'placeholder');
}

export function readingOf(candidate: Candidate, vocabulary: Vocabulary): Reading {
  return recognize(candidate, vocabulary);
}

/** Whether the compiler would leave it as text, with a warning or without. */
export function staysText(candidate: Candidate, vocabulary: Vocabulary): boolean {
  return ['text', 'undeclared', 'ambiguous'].includes(recognize(candidate, vocabulary).kind);
}

/** Whether the compiler would leave it as text and report nothing. */
export function isQuietText(candidate: Candidate, vocabulary: Vocabulary): boolean {
  return recognize(candidate, vocabulary).kind === 'text';
}

export function withNames({ known, declared }: Vocabulary, names: readonly string[]): Vocabulary {
  return { known: new Set([...known, ...names]), declared: new Set([...declared, ...names]) };
}
