import { isRecord } from '../../base/collections.js';
import { commonPrefixLength } from '../../base/common-text.js';
import { withEdits } from '../../base/source-file.js';
import { nodesOf } from '../../compiler/model.js';
import { parseSnippet } from '../../compiler/syntax.js';

type Vars = ReadonlyMap<string, { readonly value: string }>;

/** A var in a setting, with the filled text on each side of it. */
interface Use {
  readonly name: string;
  readonly typed: string;
  readonly value: string;
  readonly before: string;
  readonly after: string;
}

/** One text of a setting, as the manifest has it and as it is filled. */
interface Template {
  readonly typed: unknown;
  readonly filled: string;
  readonly uses: readonly Use[];
}

function leavesOf(value: unknown): unknown[] {
  return Array.isArray(value) || isRecord(value) ? Object.values(value).flatMap(leavesOf) : [value];
}

function mapLeaves(value: unknown, change: (leaf: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, change));
  if (!isRecord(value)) return change(value);
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, mapLeaves(inner, change)]));
}

function templateOf(typed: unknown, vars: Vars, shown: readonly string[]): Template {
  const text = String(typed);
  const fills = nodesOf(parseSnippet(text).tree, 'placeholder').flatMap(({ name, start, end }) => {
    const variable = vars.get(name);
    const isFilled = variable && !shown.some((leaf) => leaf.includes(text.slice(start, end)));
    return isFilled ? { name, start, end, text: variable.value } : [];
  });
  const filled = withEdits(text, fills);
  const uses = fills.map(({ name, start, end, text: value }, index) => {
    const before = withEdits(text.slice(0, start), fills.slice(0, index));
    return { name, typed: text.slice(start, end), value, before, after: filled.slice(before.length + value.length) };
  });
  return { typed, filled, uses };
}

function reversed(text: string): string {
  return [...text].reverse().join('');
}

/** Each place where a use's value stands in a text, with how much of its old surroundings it has there. */
function placesOf(use: Use, text: string): { readonly start: number; readonly likeness: number }[] {
  const inWord = (before: string, after: string): string =>
    [/[\p{L}\p{N}]$/u.test(before), /^[\p{L}\p{N}]/u.test(after)].join();
  return Array.from({ length: text.length + 1 }, (_none, start) => start).flatMap((start) => {
    if (!text.startsWith(use.value, start)) return [];
    const [before, after] = [text.slice(0, start), text.slice(start + use.value.length)];
    if (inWord(before, after) !== inWord(use.before, use.after)) return [];
    const likeness = commonPrefixLength(reversed(before), reversed(use.before)) + commonPrefixLength(after, use.after);
    return { start, likeness };
  });
}

/**
 * An edited setting, with the vars that the manifest has in it put back. `old` is the setting before the edit. A list's
 * item may be removed with its vars, but a var whose value was edited is refused.
 */
export function withVarsKept(
  { written, old, edited }: Readonly<Record<'written' | 'old' | 'edited', unknown>>,
  vars: Vars,
  refuse: (name: string) => never,
): unknown {
  const templates = leavesOf(written).map((leaf) => templateOf(leaf, vars, leavesOf(old).map(String)));
  const texts = leavesOf(edited).map(String);
  const sameAs = texts.map((text) => {
    const index = templates.findIndex(({ filled }) => filled === text);
    return index === -1 ? undefined : templates.splice(index, 1)[0];
  });
  const edits = texts.map((): { start: number; end: number; text: string }[] => []);
  for (const use of sameAs.includes(undefined) ? templates.flatMap(({ uses }) => uses) : []) {
    const [best] = texts
      .flatMap((text, index) => (sameAs[index] ? [] : placesOf(use, text).map((place) => ({ ...place, index }))))
      .filter(
        ({ start, index }) => !edits[index]?.some((edit) => start < edit.end && edit.start < start + use.value.length),
      )
      .sort((a, b) => b.likeness - a.likeness);
    if (!best) refuse(use.name);
    edits[best.index]?.push({ start: best.start, end: best.start + use.value.length, text: use.typed });
  }
  let index = -1;
  return mapLeaves(edited, (leaf) => {
    const [same, own = []] = [sameAs[++index], edits[index]];
    if (same?.uses.length) return same.typed;
    return own.length ? withEdits(String(leaf), own) : leaf;
  });
}
