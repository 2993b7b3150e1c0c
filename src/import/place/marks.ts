// All that import asks the compiler about how a fragment's text will be read.
import { ignoreProblems } from '../../base/diagnostic.js';
import type { Range } from '../../base/source-file.js';
import type { Candidate, ReadFragment, Vocabulary } from '../../compiler/index.js';
import { findMarks, NO_FRONTMATTER, parseSnippet, type Reading, recognize } from '../../compiler/index.js';

export type { Candidate, Vocabulary };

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

const NOWHERE = { source: { path: '', text: '' }, start: 0, end: 0 };

/** `text` is a fragment's body, with no frontmatter. */
export function marksIn(text: string, settings: MarkSettings, isCode: (offset: number) => boolean): Marks {
  const marks = findMarks({ path: '', text }, { ...NO_FRONTMATTER, ...settings }, isCode, ignoreProblems);
  return {
    includes: marks.filter((mark) => mark.kind === 'include'),
    candidates: marks.filter((mark) => mark.kind === 'candidate'),
  };
}

/** In an original a note is ordinary text, so it must not hide what is in it. */
export function candidatesIn(text: string): Candidate[] {
  const { marks } = parseSnippet({ path: '', text: text.replaceAll('promptc:', 'promptc;') });
  return marks.filter((mark) => mark.kind === 'candidate');
}

export function candidatesOf({ fragment }: ReadFragment): Candidate[] {
  return fragment.marks.filter((mark) => mark.kind === 'candidate');
}

export function readingOf(candidate: Candidate, vocabulary: Vocabulary): Reading {
  return recognize(candidate, NOWHERE, vocabulary);
}

/** Whether the compiler would leave it as text and report nothing. */
export function isQuietText(candidate: Candidate, vocabulary: Vocabulary): boolean {
  const reading = readingOf(candidate, vocabulary);
  return reading.kind === 'text' && !reading.problem;
}

export function withNames({ known, declared }: Vocabulary, names: readonly string[]): Vocabulary {
  return { known: new Set([...known, ...names]), declared: new Set([...declared, ...names]) };
}
