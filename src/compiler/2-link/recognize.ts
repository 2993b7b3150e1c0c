import { lettersOf, nearest, withinEdits } from '../../base/suggest.js';
import { offeredPlaceholders } from '../1-parse/manifest/built-ins.js';
import type { Reading } from '../model/agent.js';
import type { AgentSpec, Manifest } from '../model/manifest.js';
import type { PlaceholderNode } from '../model/tree.js';

export interface Vocabulary {
  /** Built-ins, declared placeholders, vars and flags. */
  readonly known: ReadonlySet<string>;
  /** Those that the manifest names. */
  readonly declared: ReadonlySet<string>;
  /** Those to suggest for an unknown name. The default is all that are known. */
  readonly offered?: readonly string[];
}

export function vocabularyOf(
  agent: Pick<AgentSpec, 'vars' | 'placeholders' | 'declaredPlaceholders' | 'targets'>,
  manifest: Manifest,
): Vocabulary {
  const names = [...agent.vars.keys(), ...manifest.flagNames.map(({ value }) => value)];
  return {
    known: new Set([...names, ...agent.placeholders.keys()]),
    declared: new Set([...names, ...agent.declaredPlaceholders]),
    offered: [...names, ...offeredPlaceholders(agent)],
  };
}

const UPPER_SNAKE = /^[A-Z][A-Z0-9_]*$/;

function nearMissOf(name: string, known: ReadonlySet<string>): string | undefined {
  return [...known].find(
    (other) => lettersOf(other) === lettersOf(name) || withinEdits(name, other, other.length >= 8 ? 2 : 1),
  );
}

/** Code is full of other programs' short names, so there only a declared name of some length has near misses. */
export function declaredNearMissOf(name: string, { declared }: Vocabulary): string | undefined {
  const isClose = (other: string): boolean => other.length >= 4 && withinEdits(name, other, 1);
  return [...declared].find((other) => lettersOf(other) === lettersOf(name) || isClose(other));
}

function readKnown({ name, spelling, isClosed, isInCode }: PlaceholderNode, { declared }: Vocabulary): Reading['kind'] {
  if (!isClosed) return 'malformed';
  if (!isInCode || spelling !== '${NAME}' || name.startsWith('KIMI_')) return 'placeholder';
  return declared.has(name) ? 'ambiguous' : 'text';
}

function nearMissFor({ name, spelling, isInCode }: PlaceholderNode, vocabulary: Vocabulary): string | undefined {
  const isLowerCase = !/^_*[A-Z]/.test(name);
  if (spelling === '${NAME}' && (isInCode || isLowerCase)) return undefined;
  const isOthersName = isInCode && isLowerCase && spelling === '{{NAME}}';
  return isOthersName ? declaredNearMissOf(name, vocabulary) : nearMissOf(name, vocabulary.known);
}

function readUnknown(node: PlaceholderNode, vocabulary: Vocabulary): Reading {
  const { name, spelling, isInCode } = node;
  const { known, offered = known } = vocabulary;
  const nearMiss = nearMissFor(node, vocabulary);
  const looksMeant = UPPER_SNAKE.test(name) && (!isInCode || name.startsWith('KIMI_') || spelling === '<<NAME>>');
  if (nearMiss || looksMeant)
    return { kind: 'unknown', meant: nearMiss ?? nearest(name, name.startsWith('KIMI_') ? known : offered) };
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
