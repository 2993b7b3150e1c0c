import { KIMI_CODE_VARIABLES } from '../../targets/kimi-code.js';
import { jinjaPieces } from '../read/jinja-syntax.js';
import { kimiTokens } from '../read/kimi-template.js';
import type { Original } from '../read/original.js';
import { type Found, type Token, withTextBetween } from '../read/token.js';
import { candidatesIn, readingOf, type Vocabulary } from './marks.js';

const KIMI_CODE_VARIABLE = new RegExp(`\\$\\{(${[...KIMI_CODE_VARIABLES.keys()].join('|')})\\}`, 'g');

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
