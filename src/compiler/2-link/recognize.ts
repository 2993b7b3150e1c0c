import { nearest, withinEdits } from '../../base/suggest.js';
import type { Reading } from '../model/agent.js';
import type { AgentSpec, Manifest } from '../model/manifest.js';
import type { PlaceholderNode } from '../model/tree.js';

export interface Vocabulary {
  /** Built-ins, declared placeholders and vars. */
  readonly known: ReadonlySet<string>;
  /** Those that the manifest names. */
  readonly declared: ReadonlySet<string>;
}

export function vocabularyOf({ vars }: Pick<AgentSpec, 'vars'>, manifest: Manifest): Vocabulary {
  return {
    known: new Set([...vars.keys(), ...manifest.placeholders.keys()]),
    declared: new Set([...vars.keys(), ...manifest.declaredPlaceholders]),
  };
}

const UPPER_SNAKE = /^[A-Z][A-Z0-9_]*$/;

function nearMissOf(name: string, known: ReadonlySet<string>): string | undefined {
  const upper = name.toUpperCase();
  return [...known].find(
    (other) => other.toUpperCase() === upper || withinEdits(name, other, other.length >= 8 ? 2 : 1),
  );
}

function readKnown({ name, spelling, isClosed, isInCode }: PlaceholderNode, { declared }: Vocabulary): Reading['kind'] {
  if (!isClosed) return 'malformed';
  if (!isInCode || spelling !== '${NAME}' || name.startsWith('KIMI_')) return 'placeholder';
  return declared.has(name) ? 'ambiguous' : 'text';
}

function readUnknown({ name, spelling, isInCode }: PlaceholderNode, { known }: Vocabulary): Reading {
  const isLowerCase = !/^_*[A-Z]/.test(name);
  const mayBeNearMiss =
    spelling === '${NAME}' ? !isInCode && !isLowerCase : !(isInCode && isLowerCase && spelling === '{{NAME}}');
  const nearMiss = mayBeNearMiss ? nearMissOf(name, known) : undefined;
  const looksMeant = UPPER_SNAKE.test(name) && (!isInCode || name.startsWith('KIMI_') || spelling === '<<NAME>>');
  if (nearMiss || looksMeant) return { kind: 'unknown', meant: nearMiss ?? nearest(name, known) };
  return { kind: isInCode || spelling !== '{{NAME}}' ? 'text' : 'undeclared' };
}

/** The recognition table of docs/fragments.md. */
export function recognize(node: PlaceholderNode, vocabulary: Vocabulary): Reading {
  if (vocabulary.known.has(node.name)) return { kind: readKnown(node, vocabulary) };
  return node.isClosed ? readUnknown(node, vocabulary) : { kind: 'text' };
}

/** Whether it needs a backslash to be text. In front of anything else a backslash is text too. */
export function needsEscape({ kind }: Reading): boolean {
  return kind === 'placeholder' || kind === 'malformed' || kind === 'unknown';
}
