import { ignoreProblems, type Problem, type Report } from '../../../base/diagnostic.js';
import type { Span } from '../../../base/source-file.js';
import { messageOf } from '../../../base/wording.js';
import { checkedValue } from '../../../runtime/values.js';
import type { PromptCase } from '../../model/agent.js';
import type { BuiltAgent } from '../../model/built-agent.js';
import type { AgentSpec, Manifest } from '../../model/manifest.js';
import type { Output } from '../../model/output.js';
import { generated } from '../../model/segments.js';
import { type Given, NO_ENVIRONMENT, readGiven } from './given.js';
import { renderAgent, transcriptOf } from './render-agent.js';

/** A case's values and then its flags, as one list. No environment is read, so that every machine builds the same. */
export function settingsOfCase({ spec, values }: PromptCase): [name: string, value: unknown][] {
  const flags = spec.flags.map(({ key, text, data }): [string, unknown] => [
    key,
    typeof data === 'boolean' ? data : text,
  ]);
  return [...Object.entries(values), ...flags];
}

export function givenByCase(promptCase: PromptCase, agent: AgentSpec): Given {
  const given = readGiven(NO_ENVIRONMENT, settingsOfCase(promptCase), [], agent, ignoreProblems);
  return { ...given, template: promptCase.spec.template?.value };
}

/** Checks every value, though the runtime would look only at those that this case's branches read. */
function misfitsOf({ spec, values, locate }: PromptCase, agent: AgentSpec): Problem[] {
  const problems: Problem[] = [];
  const reportAt =
    (at: () => Span): Report =>
    (problem) =>
      void problems.push({ ...problem, at: at() });
  for (const [name, value] of Object.entries(values)) {
    readGiven(
      NO_ENVIRONMENT,
      [[name, value]],
      [],
      agent,
      reportAt(() => locate([name])),
    );
    const placeholder = agent.placeholders.get(name);
    try {
      if (placeholder && value !== null) checkedValue(name, value, placeholder);
    } catch (error) {
      const message = messageOf(error).replace(/^The (.*)\.$/s, 'the $1');
      const path = /^the value for (\S+)/.exec(message)?.[1]?.match(/[^.[\]]+/g) ?? [name];
      problems.push({
        code: 'case-invalid',
        at: locate(path),
        message,
        help: 'correct the value, or its type under `placeholders`',
      });
    }
  }
  for (const { key, text, keyAt } of spec.flags)
    readGiven(
      NO_ENVIRONMENT,
      [],
      [[key, text]],
      agent,
      reportAt(() => keyAt),
    );
  return problems;
}

/** Renders each of an agent's cases to its snapshot. */
export function emitCases(built: BuiltAgent, manifest: Manifest, report: Report): Output[] {
  return built.cases.flatMap((promptCase) => {
    const { name, at, template } = promptCase.spec;
    const refuse: Report = (problem) =>
      report({ ...problem, code: 'case-invalid', message: `in the case \`${name}\`, ${problem.message}` });
    const misfits = misfitsOf(promptCase, built.agent);
    misfits.forEach(refuse);
    const file = built.layout.cases.get(name);
    if (misfits.length || !file) return [];

    const rendering = renderAgent(built, manifest, givenByCase(promptCase, built.agent), (problem) => {
      const use = typeof problem.at === 'object' ? problem.at : undefined;
      if (!use)
        refuse({ ...problem, at: template?.at ?? at, help: problem.help?.includes('--') ? undefined : problem.help });
      else
        refuse({
          ...problem,
          at,
          related: [{ at: use, message: 'it is needed here' }],
          help: "add it to the case's `values`",
        });
    });
    if (!rendering) return [];
    const content = transcriptOf(rendering);
    return { ...file, content, segments: [generated(content, at)], prompt: built.prompt, isCode: true, caseName: name };
  });
}
