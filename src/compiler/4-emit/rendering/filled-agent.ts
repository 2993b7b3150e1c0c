import { LimitError, type Value, WrongValue } from '../../../runtime/expr/data.js';
import type { FlagValue } from '../../../runtime/format.js';
import { declaredValue } from '../../../runtime/resolve-flags.js';
import { checkedValue } from '../../../runtime/values.js';
import { defaultOf } from '../../2-link/defaults.js';
import { buildContext, evaluate } from '../../language/exprs.js';
import type { AgentText, Attachment, ExpandedFragment } from '../../model/agent.js';
import type { BuiltAgent } from '../../model/built-agent.js';
import type { Case } from '../../model/conditions.js';
import type { Manifest } from '../../model/manifest.js';
import type { Project } from '../../model/project.js';
import { mappedText } from '../../model/segments.js';
import { type Subject, TARGET } from '../../model/subjects.js';
import { joinFragments, tokensOf, weigh } from '../fold.js';
import type { Given } from './given.js';
import { applicationTarget, forApplication } from './render-agent.js';
import { traceAgent } from './trace.js';

/** What the agent's tests come to for these values, as far as that is known outside its loops. */
export function outcomesOf(text: AgentText, manifest: Manifest, { values, flags }: Given): Case {
  const { agent, space } = text;
  const read = (name: string): Value => {
    const [value, placeholder] = [values.get(name), agent.placeholders.get(name)];
    if (value === null && placeholder?.optional && placeholder.default === undefined) return null;
    return value === undefined || value === null || !placeholder
      ? defaultOf(placeholder)
      : checkedValue(name, value, placeholder);
  };
  const flagAsGiven = (name: string): string | undefined => flags.get(name)?.toString();
  const outcomes = new Map<Subject, FlagValue>([[TARGET, applicationTarget(text, manifest)]]);
  for (const subject of space.defaults.keys()) {
    try {
      if (typeof subject !== 'string' && !subject.variesInLoop)
        outcomes.set(subject, space.caseOf(subject, evaluate(subject.expr, { ...buildContext(read), flagAsGiven })));
    } catch (error) {
      // Such a test stands in a branch that these values do not come to.
      if (!(error instanceof WrongValue || error instanceof LimitError || error instanceof TypeError)) throw error;
    }
  }
  for (const [name, value] of flags)
    if (space.defaults.has(name)) outcomes.set(name, declaredValue(space.valuesOf(name), value) ?? value);
  return outcomes;
}

/** `chosen`, with the text that the runtime writes for these values in place of its own. They must render. */
export function filledAgent(built: BuiltAgent, chosen: BuiltAgent, given: Given, project: Project): BuiltAgent {
  const text = forApplication(built, project.manifest);
  const { written } = traceAgent(text, given);
  const filled = <Text extends ExpandedFragment | Attachment>(texts: readonly Text[]): Text[] =>
    texts.flatMap((each) => {
      const segments = written.get(each);
      return segments ? { ...each, ...mappedText(segments), when: true } : [];
    });
  const fragments = filled(text.fragments);
  const prompt = joinFragments(fragments, built.agent);
  const weights = weigh(fragments, prompt, built.agent, project.count);
  const attachments = filled(text.attachments).map((each) =>
    each.kind === 'tool' ? each : { ...each, tokens: project.count(each.text) },
  );
  return { ...chosen, fragments, attachments, prompt, weights, tokens: tokensOf(prompt, weights) };
}
