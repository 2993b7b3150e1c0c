import type { Span } from '../base/source-file.js';
import { listOf } from '../base/wording.js';
import { valuesInTarget } from '../compiler/index.js';
import {
  all,
  assume,
  type BuiltAgent,
  type Case,
  describeCondition,
  type Finding,
  flagsIn,
  labelOf,
  type Manifest,
  NO_TARGET,
  not,
  type Project,
  type Rule,
  TARGET,
  type When,
} from '../compiler/model.js';
import { targetsOf } from './shared/target-settings.js';

/** A condition as one agent meets it. With no finding, it is fine for that agent. */
export interface Verdict {
  readonly at: Span;
  readonly finding?: Omit<Finding, 'at'> | undefined;
}

const NO_SUCH_TARGET = {
  message: 'no agent that uses this text has such a target, so it reaches no output',
  help: "add the target to the agent's `targets`, or remove the text",
};

/** Whether a condition can hold in one of an agent's outputs. */
function reachTest(built: BuiltAgent, manifest: Manifest): (when: When) => boolean {
  const cases: Case[] = targetsOf(built.agent, manifest).map((used) => valuesInTarget(used, built));
  const inPromptFile: Case = new Map([[TARGET, NO_TARGET]]);
  return (when) => {
    // Testing whether a value is given is how an author leaves text out of a target that has no variable for it.
    if (flagsIn(when).some((name) => labelOf(name) !== name)) return built.space.satisfy(when) !== undefined;
    // Beside targets, system_prompt.md is only a copy, unless the text is meant for it.
    const isPromptFileMeant = !cases.length || (manifest.hasPromptFiles && flagsIn(when).includes(TARGET));
    return [...cases, ...(isPromptFileMeant ? [inPromptFile] : [])].some((each) =>
      built.space.satisfy(assume(when, each)),
    );
  };
}

function whyNot(when: When, { agent, space }: BuiltAgent): Verdict['finding'] {
  if (typeof when === 'boolean' || !space.satisfy(when))
    return { message: 'the conditions on this text never hold together', help: 'correct them, or remove the text' };
  return {
    message: `this text needs \`${describeCondition(when)}\`, which never holds in ${listOf(agent.targets.map(({ name }) => name))}`,
    help: 'in a file for a runtime, run-time flags have their defaults: change the default, or remove the text',
  };
}

/** What a build-time flag, a var or a tool switches off is normal, so only targets and run-time tests are judged. */
function verdictsFor(built: BuiltAgent, { manifest, layers }: Project): Verdict[] {
  const { agent, linked, branches } = built;
  const reaches = reachTest(built, manifest);
  const judge = (when: When): Verdict['finding'] =>
    typeof when === 'boolean' || reaches(when) ? undefined : whyNot(when, built);
  // An earlier layer is shared with other projects, whose targets differ.
  const borrowed = new Set(linked.list.flatMap(({ ref }) => (ref.layer.path === layers.at(-1)?.path ? [] : ref.path)));

  const ofFragments = linked.list.flatMap(({ entry, parsed, clauses }) => {
    let before: When = true;
    return [...entry.requirements, ...parsed.requirements].map(({ key, isNegated }, index): Verdict => {
      const own = clauses[index]?.when ?? true;
      const isOpen = before === true || reaches(before);
      before = all([before, own]);
      const lacksTarget = own === false && key.value === TARGET && !isNegated;
      return { at: key.at, finding: !isOpen ? undefined : lacksTarget ? NO_SUCH_TARGET : judge(before) };
    });
  });
  const isDecidedByBuild = (name: string): boolean =>
    agent.flags.get(name)?.isRuntime === false || agent.vars.has(name);
  const ofBranches = branches.map(({ origin, names, test, within, earlier }): Verdict => {
    if (names.some(isDecidedByBuild) || (within !== true && !reaches(within)))
      return { at: origin, finding: undefined };
    const lacksTarget = test === false && names.length > 0 && names.every((name) => name === TARGET);
    return { at: origin, finding: lacksTarget ? NO_SUCH_TARGET : judge(all([within, test, not(earlier)])) };
  });
  const holdsAttachments =
    !agent.targets.length || targetsOf(agent, manifest).some(({ target }) => target.isRenderedLater);
  const ofAttachments = agent.references
    .filter(({ kind }) => kind !== 'tool')
    .map(({ kind, name, spec }): Verdict => {
      const message = `\`${kind === 'message' ? spec.path.value : name.value}\` reaches no output, since a runtime's file holds no ${kind}s`;
      const help = 'add a target that your program renders, such as `module`, or remove it';
      return { at: name.at, finding: holdsAttachments ? undefined : { message, help } };
    });
  return [...ofFragments, ...ofBranches, ...ofAttachments].filter(({ at }) => !borrowed.has(at.source.path));
}

export const textUnreachable: Rule<'text-unreachable', Verdict> = {
  code: 'text-unreachable',
  severity: 'warning',
  summary: "Text can reach none of its agents' outputs.",
  reason:
    'Its author expects a model to read it. It counts if it asks for a target that its agents lack, if its ' +
    'conditions contradict each other, or if it needs a value of a run-time flag that none of their targets can take. Text ' +
    'that reaches one of the agents that share it does not count, nor does text behind a build-time flag or a test on a placeholder.',
  bad: [
    {
      text: 'Be brief.\n{% if target == "claude-code" %}\nUse sub-agents.\n{% endif %}\n',
      agent: 'targets: [agents-md]',
    },
  ],
  good: [
    { text: 'Be brief.\n{% if target == "agents-md" %}\nRun the tests.\n{% endif %}\n', agent: 'targets: [agents-md]' },
    { text: 'Be brief.\n{% if is_beta %}\nAsk for feedback.\n{% endif %}\n', project: 'flags: { is_beta: false }' },
  ],
  notesOn(built, project) {
    const isOff = built.agent.rules.levels.get('text-unreachable') === 'off';
    return verdictsFor(built, project).map((verdict) => (isOff ? { at: verdict.at } : verdict));
  },
  checkProject(_whole, report, verdicts) {
    const byPlace = new Map<string, Verdict>();
    for (const verdict of verdicts) {
      const key = `${verdict.at.source.path}\0${verdict.at.start}`;
      if (!byPlace.has(key) || !verdict.finding) byPlace.set(key, verdict);
    }
    for (const { at, finding } of byPlace.values()) if (finding) report({ at, ...finding });
  },
};
