import { diffLines } from 'diff';
import type { ExpandedFragment, Output } from '../../compiler/model.js';
import type { CountTokens } from '../../runtime/estimate-tokens.js';
import { MAX_LINE_EDITS } from '../hunks.js';
import type { Snapshot } from '../lock/lock.js';
import { contentHash, type LockedFragment } from '../lock/lock.js';
import type { Baseline } from './baseline.js';

/** Where each of these rising offsets of `now` was in `old`. Removed lines go with the text before them. */
function oldOffsets(old: string, now: string, offsets: readonly number[]): number[] | undefined {
  const changes = diffLines(old, now, { maxEditLength: MAX_LINE_EDITS });
  if (!changes) return undefined;
  const found: number[] = [];
  let [inOld, inNew] = [0, 0];
  changes.forEach(({ value: { length }, added, removed }, index) => {
    const next = (): number => offsets[found.length] ?? Number.POSITIVE_INFINITY;
    if (removed) {
      if (next() === inNew && (!found.length || changes[index + 1]?.added)) found.push(inOld);
      inOld += length;
      return;
    }
    while (next() < inNew + length) found.push(added ? inOld : inOld + next() - inNew);
    inNew += length;
    if (!added) inOld += length;
  });
  return offsets.map((_offset, index) => found[index] ?? old.length);
}

/** The fragments that read differently in an earlier text of an output, each with what it said there. */
function oldFragmentTexts({ content, prompt }: Output, old: string): Map<ExpandedFragment['listed'], string> {
  const start = content.lastIndexOf(prompt.text);
  const bounds = [...prompt.placed.map((placed) => start + placed.start), start + prompt.text.length];
  const oldBounds = start < 0 ? undefined : oldOffsets(old, content, bounds);
  return new Map(
    (oldBounds ? prompt.placed : []).flatMap(({ fragment, text }, index) => {
      const before = old.slice(oldBounds?.[index], oldBounds?.[index + 1]);
      const glue = text.slice(fragment.text.length);
      const own = glue.trim() && before.endsWith(glue) ? before.slice(0, -glue.length) : before;
      return own.trim() === fragment.text.trim() ? [] : [[fragment.listed, own.replace(/^\n+|\n+$/g, '')] as const];
    }),
  );
}

interface OldOutputs {
  readonly paths: readonly string[];
  /** With LF, and for a managed block only its own text. */
  read(path: string): string | undefined;
}

/**
 * An agent's earlier build, when only its outputs are left: their lines are matched with those of a compilation, which
 * tells the fragment that each belongs to.
 */
export function textBaseline({ built, locked }: Snapshot, old: OldOutputs, count: CountTokens): Baseline {
  const contents = new Map(old.paths.map((path) => [path, old.read(path)]));
  const output = built.outputs.find(
    ({ path, content, prompt, copy }) =>
      !copy && (contents.get(path) ?? content) !== content && content.includes(prompt.text),
  );
  const oldTexts = output && oldFragmentTexts(output, contents.get(output.path) ?? '');
  const texts = new Map<string, string>();
  let { tokens } = locked;
  const fragments = locked.fragments.flatMap((entry, index): LockedFragment[] => {
    const fragment = built.fragments[index];
    const text = fragment && oldTexts?.get(fragment.listed);
    if (!fragment || text === undefined) {
      if (fragment) texts.set(entry.hash, fragment.text);
      return [entry];
    }
    const weight = (each: string): number => count(each + locked.separator);
    const oldTokens = text ? entry.tokens + weight(text) - weight(fragment.text) : 0;
    if (entry.position !== null) tokens += oldTokens - entry.tokens;
    texts.set(contentHash(text), text);
    return text ? [{ ...entry, hash: contentHash(text), tokens: oldTokens, length: text.length }] : [];
  });
  const outputs = old.paths.map((path) => {
    const [entry, content] = [locked.outputs.find((file) => file.path === path), contents.get(path)];
    return { path, hash: content === undefined ? (entry?.hash ?? '') : contentHash(content), managed: entry?.managed };
  });
  const placeOf = (path: string): number => locked.outputs.findIndex((file) => file.path === path) >>> 0;
  outputs.sort((a, b) => placeOf(a.path) - placeOf(b.path));
  return {
    agents: new Map([[built.name, { ...locked, tokens, outputs, fragments }]]),
    outputOf: ({ path }) => contents.get(path),
    textOf: (_agent, hash) => texts.get(hash),
  };
}
