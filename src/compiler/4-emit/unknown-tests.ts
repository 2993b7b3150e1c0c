import type { Report } from '../../base/diagnostic.js';
import type { Span } from '../../base/source-file.js';
import { listOf } from '../../base/wording.js';
import { typeOf } from '../../runtime/values.js';
import { placeholdersReadBy } from '../language/exprs.js';
import { kindOf } from '../language/types.js';
import type { AgentText } from '../model/agent.js';
import type { Layout, PlacedTarget } from '../model/built-agent.js';
import { assume, type Case, type When, whenOf } from '../model/conditions.js';
import { allSegmentsOf, blocksIn, exprIn } from '../model/logic.js';
import type { AgentSpec, Placeholder } from '../model/manifest.js';
import type { Segment } from '../model/segments.js';
import { ABSENT, NO_TARGET, NONE, placeholderTestedAs, type Subject, TARGET } from '../model/subjects.js';
import { hasVariable } from './in-case.js';

interface ValueTest {
  readonly subject: Subject;
  readonly placeholder: Placeholder;
  /** Whether it asks only if the value is given. */
  readonly isPresence: boolean;
}

interface Guess {
  readonly placeholder: Placeholder;
  readonly at: Span;
}

/** The tests on run-time values that have no default. */
function openTestsIn(when: When, agent: AgentSpec): ValueTest[] {
  if (typeof when === 'boolean') return [];
  if ('not' in when) return openTestsIn(when.not, agent);
  if (!('flag' in when)) return ('all' in when ? when.all : when.any).flatMap((part) => openTestsIn(part, agent));
  const { flag: subject, in: values } = when;
  if (typeof subject === 'string') return [];
  const isPresence =
    'placeholder' in subject.expr && values.every((value) => [ABSENT, NONE, '', false].includes(value));
  return subject.placeholders.flatMap((name) => {
    const placeholder = agent.placeholders.get(name);
    return placeholder && placeholder.default === undefined ? { subject, placeholder, isPresence } : [];
  });
}

function writes(segments: readonly Segment[], { name }: Placeholder): boolean {
  return segments.flatMap((segment) => exprIn(segment) ?? []).some((expr) => placeholdersReadBy(expr).includes(name));
}

/** The places where a file would have to guess a branch. Without `placed` it is system_prompt.md. */
function guessesIn({ agent, fragments, space }: AgentText, placed: PlacedTarget | undefined): Guess[] {
  const guesses: Guess[] = [];

  /** Returns what is known inside the text that `when` guards. */
  const check = (when: When, guarded: readonly Segment[], at: Span, known: Case): Case => {
    const inside = new Map(known);
    for (const { subject, placeholder, isPresence } of openTestsIn(assume(when, known), agent)) {
      // A runtime that has a variable for a value always gives one, but only Jinja can compare it.
      if (placed && hasVariable(placeholder, placed) && (isPresence || placed.target.runsJinja)) continue;
      // `{% if CWD %}…{{CWD}}…{% endif %}` asks for the text only where the value can be written.
      if (!placed || !isPresence || !writes(guarded, placeholder)) guesses.push({ placeholder, at });
      inside.set(subject, space.caseOf(subject, undefined));
    }
    return inside;
  };

  const visit = (segments: readonly Segment[], outside: Case): void => {
    for (const block of blocksIn(segments)) {
      if (!('branches' in block)) continue;
      const bodies = block.branches.flatMap(({ body }) => body);
      let known = outside;
      for (const { tag, body } of block.branches) {
        // In system_prompt.md a loop stays as it is written, like a placeholder.
        if (placed || !tag.loop) known = check(tag.when, tag.loop ? [] : bodies, tag.origin, known);
        const isTaken = assume(tag.when, known);
        if (isTaken !== false) visit(body, known);
        if (isTaken === true) break;
      }
    }
  };

  const decided: Case = new Map([
    ...[...space.defaults].filter(([subject]) => typeof subject === 'string'),
    [TARGET, placed?.name ?? NO_TARGET],
  ]);
  for (const fragment of fragments) {
    const segments = allSegmentsOf(fragment);
    const when = whenOf(fragment.listed.clauses);
    const known = check(when, segments, fragment.listed.entry.path.at, decided);
    if (fragment.template && assume(when, known) !== false) visit(segments, known);
  }
  return guesses;
}

/** Reports each test on a run-time value that one of the agent's files cannot know. */
export function refuseUnknownTests(text: AgentText, layout: Layout, report: Report): void {
  if (![...text.space.defaults.keys()].some(placeholderTestedAs)) return;
  const files = text.agent.targets.length || !layout.prompt ? layout.targets : [undefined];
  const byPlace = new Map<string, Guess & { readonly targets: Set<string> }>();
  for (const placed of files.filter((each) => !each?.target.isRenderedLater)) {
    for (const guess of guessesIn(text, placed)) {
      const place = `${guess.at.source.path}:${guess.at.start}:${guess.placeholder.name}`;
      const found = byPlace.get(place) ?? { ...guess, targets: new Set<string>() };
      if (placed) found.targets.add(placed.name);
      byPlace.set(place, found);
    }
  }
  for (const { placeholder, at, targets } of byPlace.values()) {
    const otherwise = targets.size
      ? `leave the fragment out with \`unless: { target: [${[...targets].join(', ')}] }\``
      : 'add the target `module` or `python`, so that your program gives the value';
    const isList = kindOf(typeOf(placeholder)) === 'list';
    const guard =
      isList && targets.size ? `\na loop inside \`{% if ${placeholder.name} %}\` is left out of such a file` : '';
    report({
      code: 'placeholder-unsupported',
      at,
      message: `the text here depends on \`${placeholder.name}\`, which ${listOf(targets) || 'system_prompt.md'} cannot know`,
      help: `give it ${isList ? '`default: []`' : 'a `default`'} under \`placeholders\`, fill it under \`vars\`, or ${otherwise}${guard}`,
    });
  }
}
