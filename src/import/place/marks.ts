import type { Report } from '../../base/diagnostic.js';
import type { Outline } from '../../base/markdown/outline.js';
import type { Range } from '../../base/source-file.js';
import { type FragmentFile, type Logic, nodesOf, type PlaceholderNode } from '../../compiler/model.js';
import {
  findOwnNodes,
  mayBeMeantToRun,
  type Vocabulary as Names,
  NO_FRONTMATTER,
  NOTE_OPENER,
  parseSnippet,
  recognize,
  recognizeForeign,
} from '../../compiler/syntax.js';

// All that import asks the compiler about how a fragment's text will be read.

export interface Vocabulary extends Names {
  /** The project's. */
  readonly logic?: Logic | undefined;
}

export const NOTES: RegExp = new RegExp(NOTE_OPENER, 'gi');

/** What may be a placeholder or a var. */
export type Candidate = PlaceholderNode;

/** The includes in a text, and what may be a placeholder or a var. */
export interface Marks {
  /** Includes, logic, comments and stray braces, which no list of names under `literal` turns into text. */
  readonly includes: readonly Range[];
  readonly candidates: readonly Candidate[];
}

/** The frontmatter settings that change how a fragment is read. */
interface MarkSettings {
  readonly literal: ReadonlySet<string>;
  readonly hasLogicInCode: boolean;
}

interface Markdown {
  readonly text: string;
  readonly outline: Outline;
  readonly isCode: (offset: number) => boolean;
}

/** `text` is a fragment's body, with no frontmatter. */
export function marksIn({ text, outline, isCode }: Markdown, settings: MarkSettings, vocabulary: Vocabulary): Marks {
  const unclosedTags: Range[] = [];
  const report: Report = ({ at }) => {
    if (typeof at === 'object' && /^\{[%#]/.test(text.slice(at.start, at.start + 2))) unclosedTags.push(at);
  };
  const marks = findOwnNodes({ path: '', text }, { ...NO_FRONTMATTER, ...settings }, outline, isCode, report);
  const syntax = marks.flatMap((mark): Range | never[] => {
    if (mark.type === 'backslash') return { start: mark.end, end: mark.end + 2 };
    if (mark.type === 'foreign') return recognizeForeign(mark, vocabulary).kind === 'text' ? [] : mark;
    if (mark.type === 'codeTag') return mayBeMeantToRun(mark.text, vocabulary) ? mark : [];
    if (mark.type === 'note') {
      const start = text.indexOf('{#', mark.start);
      return start !== -1 && start < mark.end ? { start, end: start + 2 } : [];
    }
    return mark.type === 'include' || mark.type === 'tag' ? mark : [];
  });
  return {
    includes: [...new Map([...syntax, ...unclosedTags].map((range) => [range.start, range])).values()],
    candidates: marks.filter((mark) => mark.type === 'placeholder'),
  };
}

/** In an original a note is ordinary text, so it must not hide what is in it. */
export function candidatesIn(text: string): Candidate[] {
  return nodesOf(parseSnippet(text.replace(/(?<=<)!|(?<=\{)#/g, ';')).tree, 'placeholder');
}

export function candidatesOf({ fragment }: FragmentFile): Candidate[] {
  return nodesOf(fragment.tree, 'placeholder');
}

/** Whether the compiler would leave it as text, with a warning or without. */
export function staysText(candidate: Candidate, vocabulary: Vocabulary): boolean {
  return ['text', 'undeclared', 'ambiguous'].includes(recognize(candidate, vocabulary).kind);
}

/** Whether the compiler would leave it as text and report nothing. */
export function isQuietText(candidate: Candidate, vocabulary: Vocabulary): boolean {
  return recognize(candidate, vocabulary).kind === 'text';
}

export function withNames({ known, declared, logic }: Vocabulary, names: readonly string[]): Vocabulary {
  return { logic, known: new Set([...known, ...names]), declared: new Set([...declared, ...names]) };
}
