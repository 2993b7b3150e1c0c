import type { Problem } from '../../base/diagnostic.js';
import { type Span, textOf } from '../../base/source-file.js';
import { nearest, withinEdits } from '../../base/suggest.js';
import type { Candidate } from '../1-parse/fragment/marks.js';
import { closerOf, spell } from '../model/spellings.js';

export interface Vocabulary {
  /** Built-ins, declared placeholders and vars. */
  readonly known: ReadonlySet<string>;
  /** Those that the manifest names. */
  readonly declared: ReadonlySet<string>;
}

export type Reading =
  | { readonly kind: 'placeholder' }
  | { readonly kind: 'text'; readonly problem?: Problem }
  | { readonly kind: 'error'; readonly problem: Problem };

const TEXT: Reading = { kind: 'text' };
const UPPER_SNAKE = /^[A-Z][A-Z0-9_]*$/;

function nearMissOf(name: string, known: ReadonlySet<string>): string | undefined {
  const upper = name.toUpperCase();
  return [...known].find(
    (other) => other.toUpperCase() === upper || withinEdits(name, other, other.length >= 8 ? 2 : 1),
  );
}

function howToKeepAsText({ name, startsWord }: Candidate, at: Span): string {
  return `if it is plain text, ${startsWord ? `write \`\\${textOf(at)}\` or ` : ''}list ${name} under \`literal\``;
}

function readKnown(candidate: Candidate, at: Span, { declared }: Vocabulary): Reading {
  const { name, spelling } = candidate;
  if (!candidate.isClosed) {
    const message = `\`${textOf(at)}\` is not closed by \`${closerOf(spelling)}\``;
    const help = `write \`${spell(name, spelling)}\`; ${howToKeepAsText(candidate, at)}`;
    return { kind: 'error', problem: { code: 'placeholder-malformed', at, message, help } };
  }
  if (!candidate.isInCode || spelling !== '${NAME}' || name.startsWith('KIMI_')) return { kind: 'placeholder' };
  if (!declared.has(name)) return TEXT;
  const message = `in code, \`${textOf(at)}\` is left to the shell, although the manifest declares ${name}`;
  const help = `write \`{{${name}}}\` to have it filled, or \`$${name}\` for the shell's variable`;
  return { kind: 'text', problem: { code: 'placeholder-ambiguous', at, message, help } };
}

function readUnknown(candidate: Candidate, at: Span, { known }: Vocabulary): Reading {
  const { name, spelling, isInCode } = candidate;
  const isLowerCase = !/^_*[A-Z]/.test(name);
  const mayBeNearMiss =
    spelling === '${NAME}' ? !isInCode && !isLowerCase : !(isInCode && isLowerCase && spelling === '{{NAME}}');
  const nearMiss = mayBeNearMiss ? nearMissOf(name, known) : undefined;
  const looksMeant = UPPER_SNAKE.test(name) && (!isInCode || name.startsWith('KIMI_') || spelling === '<<NAME>>');
  const declare = 'declare it under `vars` or `placeholders`';
  if (nearMiss || looksMeant) {
    const meant = nearMiss ?? nearest(name, known);
    const help = `${meant ? `did you mean \`${spell(meant, spelling)}\`?` : declare}\n${howToKeepAsText(candidate, at)}`;
    return {
      kind: 'error',
      problem: { code: 'placeholder-unknown', at, message: `unknown placeholder \`${name}\``, help },
    };
  }
  if (isInCode || spelling !== '{{NAME}}') return TEXT;
  const message = `\`${textOf(at)}\` looks like a placeholder, but it is not declared, so it stays as text`;
  const help = `${declare}, or list ${name} under \`literal\``;
  return { kind: 'text', problem: { code: 'placeholder-undeclared', at, message, help } };
}

/** The recognition table of docs/placeholders.md. */
export function recognize(candidate: Candidate, at: Span, vocabulary: Vocabulary): Reading {
  if (vocabulary.known.has(candidate.name)) return readKnown(candidate, at, vocabulary);
  return candidate.isClosed ? readUnknown(candidate, at, vocabulary) : TEXT;
}
