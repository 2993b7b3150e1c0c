import { filePositionOf, textOf } from '../../base/source-file.js';
import { listOf, plural } from '../../base/wording.js';
import {
  ABSENT,
  type Attachment,
  assume,
  type BranchUse,
  type BuiltAgent,
  type Case,
  describeCase,
  type ExpandedFragment,
  flagsIn,
  labelOf,
  OTHER,
  ofKind,
  type Subject,
  TARGET,
  variesInLoop,
  type When,
} from '../../compiler/model.js';
import type { FlagValue } from '../../runtime/format.js';
import type { BranchNote } from '../api.js';
import { lineAfter } from './line-after.js';

/** The values of a case, without those that differ from one item of a run-time loop to the next. */
function outsideLoops(values: Case): Case {
  return new Map([...values].filter(([name]) => !variesInLoop(name)));
}

/** The value of a flag, a var, the target or the list of tools. */
function knownValue(name: string, { agent, attachments, space, values }: BuiltAgent): FlagValue | undefined {
  const variable = agent.vars.get(name);
  if (agent.flags.has(name) || name === TARGET) return values.get(name) ?? agent.flags.get(name)?.default;
  if (variable) return variable.items ? `[${plural(variable.items.length, 'item')}]` : `"${variable.value}"`;
  if (name !== 'tools') return undefined;
  return `[${listOf(
    ofKind('tool', attachments)
      .filter(({ when }) => space.holds(when, values))
      .map((tool) => tool.name),
  )}]`;
}

/** For `OS == "Windows"`, it would not do to say that OS is given. */
function describeFact(name: Subject, value: FlagValue, test: When): string {
  const comparesText = (part: When): boolean => {
    if (typeof part === 'boolean') return false;
    if ('flag' in part) return part.flag === name && part.in.some((each) => each !== '' && each !== ABSENT);
    return 'not' in part ? comparesText(part.not) : ('all' in part ? part.all : part.any).some(comparesText);
  };
  if (value === OTHER && comparesText(test)) return `${labelOf(name)} has another value`;
  return describeCase(new Map([[name, value]])).replace(' when ', '');
}

function reasonFor({ names, test, earlier }: BranchUse, chosen: BuiltAgent, values: Case): string {
  if (assume(earlier, values) === true) return 'an earlier branch is on';
  if (!names.length) return 'no earlier branch is on';
  const facts = [
    ...names.map((name) => [name, knownValue(name, chosen)] as const),
    ...flagsIn(test).map((name) => [name, values.get(name)] as const),
  ].flatMap(([name, value]) => (value === undefined ? [] : describeFact(name, value, test)));
  const note = typeof test === 'boolean' ? 'decided at build time' : '';
  return [[...new Set(facts)].join(', '), note].filter(Boolean).join('; ');
}

function stateOf({ test, earlier }: BranchUse, values: Case): BranchNote['state'] {
  const [holds, isOvertaken] = [assume(test, values), assume(earlier, values)];
  if (holds === false || isOvertaken === true) return 'off';
  return holds === true && isOvertaken === false ? 'on' : 'varies';
}

/** The branches that the chosen case comes to, each once however often a loop passes it. */
export function branchesOf(fragment: ExpandedFragment | Attachment, chosen: BuiltAgent): BranchNote[] {
  const values = outsideLoops(chosen.values);
  const notes = new Map<string, BranchNote>();
  for (const branch of fragment.branches.filter(({ within }) => assume(within, values) !== false)) {
    const { origin, includedAt } = branch;
    const key = [origin, ...includedAt].map(({ start }) => start).join();
    const state = stateOf(branch, values);
    const varies = state === 'varies' || (notes.get(key)?.state ?? state) !== state;
    notes.set(key, {
      line: notes.get(key)?.line ?? lineAfter(branch, fragment),
      tag: textOf(origin)
        .trim()
        .replace(/^\{%[-+]?\s*|\s*[-+]?%\}$/g, ''),
      source: filePositionOf(origin, textOf(origin).indexOf('{%')),
      state: varies ? 'varies' : state,
      reason: varies ? 'each item decides' : reasonFor(branch, chosen, values),
    });
  }
  return [...notes.values()];
}
