import { ignoreProblems } from '../../base/diagnostic.js';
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
  readonly includes: readonly Range[];
  readonly candidates: readonly Candidate[];
}

/** The frontmatter settings that change how a fragment is read. */
export interface MarkSettings {
  readonly isJinja: boolean;
  readonly literal: ReadonlySet<string>;
}

/** `text` is a fragment's body, with no frontmatter. */
export function marksIn(text: string, settings: MarkSettings, isCode: (offset: number) => boolean): Marks {
  const marks = findOwnNodes({ path: '', text }, { ...NO_FRONTMATTER, ...settings }, isCode, ignoreProblems);
  return {
    includes: marks.filter((mark) => mark.type === 'include'),
    candidates: marks.filter((mark) => mark.type === 'placeholder'),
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
