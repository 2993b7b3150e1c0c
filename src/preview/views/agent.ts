import { ignoreProblems, type Problem } from '../../base/diagnostic.js';
import { transcriptOf } from '../../compiler/index.js';
import { explain } from '../../report/explain/explain.js';
import { notesOn } from '../../report/rendering-notes.js';
import type { Role } from '../../runtime/format.js';
import type { Api } from '../api.js';
import type { Builds } from '../builds.js';
import { choicesOf, givenIn } from '../values.js';
import { agentNamedIn, type Variant, variantOf } from '../variant.js';
import { attachmentsShown, blocksOf } from './blocks.js';
import { budgetsOf } from './budgets.js';
import { switchesOf } from './switches.js';

function tokensByFile({ chosen }: Variant, template: string): Map<string, number> {
  return new Map([
    ...chosen.prompt.placed.map(
      ({ fragment }) => [fragment.listed.ref.path, chosen.weights.get(fragment) ?? 0] as const,
    ),
    ...attachmentsShown(chosen, template).map(({ declared, tokens }) => [declared.ref.path, tokens] as const),
  ]);
}

function unfilledTranscript({ chosen }: Variant, template: string): string {
  const shown = attachmentsShown(chosen, template);
  if (template) return shown[0]?.text ?? '';
  const messages = shown.map(({ name, text }) => ({ role: name as Role, content: text }));
  return transcriptOf({ text: chosen.prompt.text, messages });
}

/** The advice that names the command's flags is of no use here. */
function describeRefusal({ message, help }: Problem): string {
  return help && !help.includes('`--') ? `${message}; ${help}` : message;
}

export async function agent(builds: Builds, query: URLSearchParams, typed: string): Promise<Api['agent']> {
  const { shown, first, sinceStart } = builds;
  const named = agentNamedIn(shown, query);
  if (!named) return null;
  const refusals: Problem[] = [];
  const refuse = (problem: Problem): void => void refusals.push(problem);
  const choices = choicesOf(named, query);
  const read = await givenIn(named, choices, query, typed, refuse);
  const given = refusals.length ? undefined : read;
  const variant = variantOf(shown, query, given, refuse);
  if (!variant) return null;

  const { project, built, chosen, target, rendering } = variant;
  const { template } = choices;
  const { sections, budgets, ...explanation } = explain({ ...chosen, budgets: built.budgets }, project.count);
  const changes = sinceStart.agents.find(({ name }) => name === built.name)?.changes ?? [];
  const changeByFile = new Map(changes.toReversed().map((change) => [change.file, change]));
  // A report's change is that of the default case, and the page may show another.
  const earlier = changes.length ? variantOf(first, query, rendering && given, ignoreProblems) : undefined;
  const before = Boolean(earlier?.rendering) === Boolean(rendering) && earlier && tokensByFile(earlier, template);
  const blocks = blocksOf(variant, sections, template).map((block) => {
    const change = changeByFile.get(block.file);
    const tokenDelta = before ? block.tokens - (before.get(block.file) ?? 0) : (change?.tokenDelta ?? 0);
    return { ...block, change: change && { ...change, tokenDelta } };
  });
  return {
    ...explanation,
    tokens: blocks.reduce((sum, { tokens }) => sum + tokens, 0),
    description: built.agent.description?.value,
    tokenizer: project.manifest.tokenizer,
    target,
    targets: built.agent.targets.map(({ name }) => name),
    switches: switchesOf(variant, query),
    blocks,
    budgets: budgetsOf(budgets, variant),
    transcript: rendering ? transcriptOf(rendering) : unfilledTranscript(variant, template),
    values: {
      ...choices,
      state: rendering ? 'filled' : read ? 'refused' : 'empty',
      notes: rendering ? notesOn(rendering, project.manifest) : refusals.map(describeRefusal),
    },
  };
}
