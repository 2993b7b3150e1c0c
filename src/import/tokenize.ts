import type { Candidate } from '../compiler/index.js';
import { parseSnippet, type Reading, recognize, type Vocabulary } from '../compiler/index.js';
import { KIMI_CODE_VARIABLES } from '../targets/kimi-code.js';
import { jinjaPieces } from './jinja-syntax.js';
import { kimiTokens } from './kimi-template.js';
import type { Original } from './original.js';
import { type Found, type Token, withTextBetween } from './token.js';

const NOWHERE = { source: { path: '', text: '' }, start: 0, end: 0 };
const KIMI_CODE_VARIABLE = new RegExp(`\\$\\{(${[...KIMI_CODE_VARIABLES.keys()].join('|')})\\}`, 'g');

export function readingOf(candidate: Candidate, vocabulary: Vocabulary): Reading {
  return recognize(candidate, NOWHERE, vocabulary);
}

/** Whether the compiler would pass it on without a word. */
export function isQuietText(candidate: Candidate, vocabulary: Vocabulary): boolean {
  const reading = readingOf(candidate, vocabulary);
  return reading.kind === 'text' && !reading.problem;
}

/** In an original a note is ordinary text, so it must not hide what is in it. */
export function candidatesIn(text: string): Candidate[] {
  const { marks } = parseSnippet({ path: '', text: text.replaceAll('promptc:', 'promptc;') });
  return marks.filter((mark) => mark.kind === 'candidate');
}

/** A plain prompt that names Kimi's variables is a Kimi template without its agent file. */
export function isKimiTemplate({ body }: Original): boolean {
  return /(?:\$\{|\{%[-+]?\s*if)\s*KIMI_/.test(body.text);
}

function plainTokens(text: string, hasTags: boolean, placeholders: Vocabulary): Token[] {
  const tags = (hasTags ? jinjaPieces(text) : [])
    .filter(({ kind }) => kind === 'tag')
    .map((tag): Found => ({ ...tag, token: { kind: 'jinja', text: tag.text } }));
  const live = candidatesIn(text)
    .filter((candidate) => !candidate.isEscaped && readingOf(candidate, placeholders).kind === 'placeholder')
    .map(
      ({ start, end, name }): Found => ({
        start,
        end,
        token: { kind: 'placeholder', text: text.slice(start, end), name },
      }),
    );
  return withTextBetween(
    text,
    [...tags, ...live].sort((a, b) => a.start - b.start),
  );
}

/** Reads a runtime's text as that runtime does. Most take all of it literally. */
export function runtimeTokens(text: string, { runtime, kimi }: Original): Token[] {
  if (kimi) return kimiTokens(text, kimi.args);
  const variables = runtime?.target === 'kimi-code' ? [...text.matchAll(KIMI_CODE_VARIABLE)] : [];
  return withTextBetween(
    text,
    variables.map(({ 0: typed, 1: name = '', index }) => ({
      start: index,
      end: index + typed.length,
      token: { kind: 'placeholder', text: typed, name },
    })),
  );
}

/** `placeholders` are the names that stay live in a plain prompt. */
export function tokenize(text: string, original: Original, placeholders: Vocabulary): Token[] {
  return original.runtime ? runtimeTokens(text, original) : plainTokens(text, isKimiTemplate(original), placeholders);
}

export function widened({ known, declared }: Vocabulary, names: readonly string[]): Vocabulary {
  return { known: new Set([...known, ...names]), declared: new Set([...declared, ...names]) };
}
