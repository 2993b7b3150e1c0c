// What is nearly shared. Which version is right, and whether a paragraph should be a block, is for a person to say.
import { groupBy } from '../../base/collections.js';
import { codeTest } from '../../base/markdown/code.js';
import { outlineOf } from '../../base/markdown/outline.js';
import { withoutSecrets } from '../../base/secrets.js';
import { plural } from '../../base/wording.js';
import { type Candidate, nameKeyOf } from './twins.js';

export interface Recurring {
  readonly text: string;
  readonly paths: readonly string[];
}

const SHORTEST_PARAGRAPH = 120;
const MOST_PARAGRAPHS = 20;

function linesOf({ body }: Candidate): Set<string> {
  return new Set(
    body
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean),
  );
}

/** How the texts of two twins differ. Nothing if they share too few lines to be copies. */
export function driftBetween(a: Candidate, b: Candidate): string | undefined {
  const [own, other] = [linesOf(a), linesOf(b)];
  const shared = [...own].filter((line) => other.has(line)).length;
  const differing = Math.max(own.size, other.size) - shared;
  if (!differing) return 'they differ in spacing or order';
  return differing <= Math.max(shared / 2, 1) ? `they differ in ${plural(differing, 'line')}` : undefined;
}

function paragraphsOf({ body }: Candidate): string[] {
  const isCode = codeTest(body, outlineOf(body));
  const paragraphs = [...body.matchAll(/(?:^[ \t]*\S.*(?:\n|$))+/gm)]
    .filter(({ 0: text, index }) => text.length >= SHORTEST_PARAGRAPH && !isCode(index))
    .map(([text]) => text.trim().replace(/\s+/g, ' '));
  return [...new Set(paragraphs)];
}

/** The paragraphs that stand in files that are no twins, those that repeat the most text first. */
export function recurringIn(files: readonly Candidate[]): Recurring[] {
  const uses = files.flatMap((file) => paragraphsOf(file).map((text) => ({ text, file })));
  const weightOf = ({ text, paths }: Recurring): number => text.length * (paths.length - 1);
  return [...groupBy(uses, ({ text }) => text)]
    .filter(([, own]) => new Set(own.map(({ file }) => nameKeyOf(file))).size > 1)
    .map(([text, own]) => ({ text, paths: own.map(({ file }) => file.path) }))
    .sort((a, b) => weightOf(b) - weightOf(a))
    .slice(0, MOST_PARAGRAPHS)
    .map(({ text, paths }) => ({ text: withoutSecrets(text), paths }));
}
