import type { Report } from '../../base/diagnostic.js';
import type { Span } from '../../base/source-file.js';
import { listOf } from '../../base/wording.js';
import type { AgentText } from '../model/agent.js';
import { assume, type Case, type When, whenOf } from '../model/conditions.js';
import { allSegmentsOf, blocksIn } from '../model/logic.js';
import type { Manifest, Placeholder } from '../model/manifest.js';
import type { Layout, PlacedTarget } from '../model/output.js';
import type { Segment } from '../model/segments.js';
import { ABSENT, NO_TARGET, nameOfSubject, placeholderTestedAs, TARGET } from '../model/subjects.js';

interface ValueTest {
  readonly placeholder: Placeholder;
  /** Whether it asks only if the value is given. */
  readonly isPresence: boolean;
}

interface Guess {
  readonly placeholder: Placeholder;
  readonly at: Span;
}

/** The tests on run-time values that have no default. */
function openTestsIn(when: When, manifest: Manifest): ValueTest[] {
  if (typeof when === 'boolean') return [];
  if ('not' in when) return openTestsIn(when.not, manifest);
  if (!('flag' in when)) return ('all' in when ? when.all : when.any).flatMap((part) => openTestsIn(part, manifest));
  const placeholder = manifest.placeholders.get(placeholderTestedAs(when.flag) ?? '');
  if (!placeholder || placeholder.default !== undefined) return [];
  return [{ placeholder, isPresence: when.in.every((value) => value === ABSENT || value === '') }];
}

function writes(segments: readonly Segment[], { name }: Placeholder): boolean {
  return segments.some((segment) =>
    segment.kind === 'tag'
      ? segment.loop?.list.name === name
      : segment.kind === 'placeholder' && segment.placeholder.name === name,
  );
}

/** The places where a file would have to guess a branch. Without `placed` it is system_prompt.md. */
function guessesIn({ fragments, space }: AgentText, placed: PlacedTarget | undefined, manifest: Manifest): Guess[] {
  const guesses: Guess[] = [];

  /** Returns what is known inside the text that `when` guards. */
  const check = (when: When, guarded: readonly Segment[], at: Span, known: Case): Case => {
    const inside = new Map(known);
    for (const { placeholder, isPresence } of openTestsIn(assume(when, known), manifest)) {
      const hasVariable = !placeholder.list && placed?.target.variable?.(placeholder, placed.options);
      // A runtime that has a variable for a value always gives one, but only Jinja can compare it.
      if (hasVariable && (isPresence || placed?.target.runsJinja)) continue;
      // `{% if CWD %}…{{CWD}}…{% endif %}` asks for the text only where the value can be written.
      if (!placed || !isPresence || !writes(guarded, placeholder)) guesses.push({ placeholder, at });
      inside.set(nameOfSubject({ placeholder: placeholder.name }), ABSENT);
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
    ...[...space.defaults].filter(([name]) => !placeholderTestedAs(name)),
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
export function refuseUnknownTests(text: AgentText, layout: Layout, manifest: Manifest, report: Report): void {
  if (![...text.space.defaults.keys()].some(placeholderTestedAs)) return;
  const files = text.agent.targets.length || !layout.prompt ? layout.targets : [undefined];
  const byPlace = new Map<string, Guess & { readonly targets: Set<string> }>();
  for (const placed of files.filter((each) => !each?.target.isRenderedLater)) {
    for (const guess of guessesIn(text, placed, manifest)) {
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
    const guard =
      placeholder.list && targets.size
        ? `\na loop inside \`{% if ${placeholder.name} %}\` is left out of such a file`
        : '';
    report({
      code: 'placeholder-unsupported',
      at,
      message: `the text here depends on \`${placeholder.name}\`, which ${listOf(targets) || 'system_prompt.md'} cannot know`,
      help: `give it ${placeholder.list ? '`default: []`' : 'a `default`'} under \`placeholders\`, fill it under \`vars\`, or ${otherwise}${guard}`,
    });
  }
}
