import { recognize } from '../../compiler/syntax.js';
import { RUNTIMES } from '../../targets/detect.js';
import { kimiTokens } from '../../targets/kimi-cli/read-template.js';
import { type Found, type Token, withTextBetween } from '../../targets/shared/token.js';
import type { Original } from '../read/original.js';
import { candidatesIn, type Vocabulary } from './marks.js';

/** Whether a plain prompt is a runtime's Jinja template without its agent file. */
export function isTemplate({ body }: Original): boolean {
  return RUNTIMES.some(({ format }) => format?.isTemplate?.(body.text));
}

function plainTokens(text: string, placeholders: Vocabulary): Token[] {
  const live = candidatesIn(text)
    .filter((candidate) => !candidate.isEscaped && recognize(candidate, placeholders).kind === 'placeholder')
    .map(
      ({ start, end, name }): Found => ({
        start,
        end,
        token: { kind: 'placeholder', text: text.slice(start, end), name },
      }),
    );
  return withTextBetween(text, live);
}

/** Reads a runtime's text as that runtime does. Most take all of it literally. */
export function runtimeTokens(text: string, { runtime, definition }: Original): Token[] {
  if (definition) return definition.tokensIn(text);
  const known = runtime?.reading.variables;
  const variables = known ? [...text.matchAll(/\$\{(\w+)\}/g)].filter(([, name = '']) => known.has(name)) : [];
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
  if (original.runtime) return runtimeTokens(text, original);
  const tokens: Token[] = isTemplate(original) ? kimiTokens(text, new Map()) : [{ kind: 'text', text }];
  const hasLogic = tokens.some(({ kind }) => kind === 'logic');
  if (!hasLogic) return plainTokens(text, placeholders);
  return tokens.flatMap((token) => (token.kind === 'text' ? plainTokens(token.text, placeholders) : token));
}
