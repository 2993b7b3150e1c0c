import type { Report } from '../../base/diagnostic.js';
import { lineAt, lineEndAt, lineStartAt, type Span } from '../../base/source-file.js';
import { allSegmentsOf, type BuiltAgent } from '../../compiler/model.js';
import { lexTemplate } from '../../compiler/syntax.js';
import { KIMI_JINJA } from '../../targets/kimi-cli/read-template.js';
import { expectedText, type PlacedAgent } from '../place/agents.js';
import { isTemplate, runtimeTokens } from '../place/tokenize.js';
import type { Original } from '../read/original.js';
import { trimmed } from '../read/split.js';

const REWORD = 'reword the original there, and import again';

export function firstDifference<Item>(a: ArrayLike<Item>, b: ArrayLike<Item>): number | undefined {
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return index === a.length && index === b.length ? undefined : index;
}

function around(text: string, offset: number): string {
  const start = Math.max(lineStartAt(text, offset), offset - 30);
  return JSON.stringify(text.slice(start, Math.min(lineEndAt(text, offset) + 1, offset + 30)));
}

/** The line of the original that holds `excerpt`. A filled value is in none, and then the file has to do. */
function placeOf(excerpt: string, { body, path }: Original): Span | string {
  const at = body.sections.find(({ at: { source, start, end } }) =>
    source.text.slice(start, end).includes(excerpt),
  )?.at;
  return at && excerpt ? lineAt(at.source, at.source.text.indexOf(excerpt, at.start)) : path;
}

function hasLogic(original: Original): boolean {
  const tokens = original.definition?.tokensIn(original.body.text);
  if (tokens) return tokens.some(({ kind }) => kind === 'logic');
  const pieces = !original.runtime && isTemplate(original) ? lexTemplate(original.body.text, KIMI_JINJA) : [];
  return pieces.some(({ kind }) => kind === 'tag' || kind === 'comment');
}

/** A prompt with logic has no one text. What can be shown is that no syntax of it has become text in any branch. */
function proveNoTextAdded(original: Original, { name, fragments }: BuiltAgent, report: Report): void {
  const tokens = original.definition?.tokensIn(original.body.text) ?? [{ kind: 'text', text: original.body.text }];
  const texts = tokens.map(({ kind, text }) => (kind === 'text' ? text : '\0')).join('');
  const stray = fragments
    .flatMap(allSegmentsOf)
    .find(({ kind, text }) => kind === 'text' && !texts.includes(text.trim()));
  if (!stray) return;
  const message = `the agent \`${name}\` would have ${around(stray.text, Math.max(0, stray.text.search(/[{$]/)))} as plain text`;
  const help = `if the manifest has a name in it under \`literal\`, remove it there; else ${REWORD}`;
  report({ code: 'import-mismatch', at: original.path, message, help });
}

/** The agent must give the original's text, and leave to the runtime exactly what the original did. */
function proveAgent(original: Original, built: BuiltAgent, report: Report): void {
  const { name, prompt } = built;
  if (hasLogic(original)) {
    proveNoTextAdded(original, built, report);
    return;
  }
  const [expected, actual] = [expectedText(original), trimmed(prompt.text)];
  const offset = firstDifference(expected, actual);
  if (offset !== undefined) {
    const at = placeOf(expected.slice(lineStartAt(expected, offset), lineEndAt(expected, offset)), original);
    const message = `the agent \`${name}\` would have ${around(actual, offset)} where the original has ${around(expected, offset)}`;
    report({ code: 'import-mismatch', at, message, help: REWORD });
    return;
  }
  if (!original.runtime) return;
  const liveIn = (runs: readonly { readonly kind: string; readonly text: string }[]): string[] =>
    runs.filter(({ kind }) => kind === 'placeholder').map(({ text }) => text);
  const [wanted, got] = [liveIn(runtimeTokens(original.body.text, original)), liveIn(prompt.segments)];
  const index = firstDifference(wanted, got);
  if (index === undefined) return;
  const text = wanted[index] ?? got[index] ?? '';
  report({
    code: 'import-mismatch',
    at: placeOf(text, original),
    message: `in the agent \`${name}\`, ${original.runtime.target} would not read \`${text}\` as it does here`,
    help: `if the manifest has the name under \`literal\` or \`vars\`, remove it there; else ${REWORD}`,
  });
}

function proveUnchanged(before: BuiltAgent, after: BuiltAgent | undefined, report: Report): void {
  const changed = before.outputs.find(({ content }, index) => after?.outputs[index]?.content !== content);
  if (!changed) return;
  report({
    code: 'import-mismatch',
    at: before.agent.at,
    message: `the import would change ${changed.path}, which the agent \`${before.name}\` builds`,
    help: "narrow the agent's globs, or list under `literal` a name that the import declares",
  });
}

/** Each new agent must give its original's text, and each agent from `before` its own. `built` is by name. */
export function proveSameText(
  added: readonly PlacedAgent[],
  before: readonly BuiltAgent[],
  built: ReadonlyMap<string, BuiltAgent>,
  manifestName: string,
  report: Report,
): void {
  for (const { name, original } of added) {
    const agent = built.get(name);
    const message = `the agent \`${name}\` could not be added to ${manifestName}`;
    if (agent) proveAgent(original, agent, report);
    else report({ code: 'import-mismatch', at: manifestName, message, help: 'write `agents` as a plain block' });
  }
  for (const agent of before) proveUnchanged(agent, built.get(agent.name), report);
}
