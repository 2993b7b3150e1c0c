import { certainMatch, nearest, rename } from '../base/suggest.js';
import type { Rule } from '../compiler/model.js';
import { sectionKey } from '../compiler/syntax.js';
import { placeOf, SECTION_FAULTS } from './shared/section-faults.js';

export const sectionMissing: Rule<'section-missing'> = {
  code: 'section-missing',
  severity: 'error',
  summary: 'A section that `sections` requires is absent in some case.',
  reason:
    'A fragment that a flag leaves out, or a heading that was renamed, takes its instructions with it. See ' +
    '[Sections](checks.md#sections).',
  bad: [{ text: '# Role\n', agent: 'sections: [role, rules]' }],
  good: [{ text: '# Role\n', agent: 'sections: [role, rules?]' }],
  checkAgent(agent, { manifest, ask }, report) {
    // While an entry is broken, its section would only seem to be missing.
    if (!manifest.isComplete || !agent.linked.isComplete) return;
    const { missing, unlisted } = ask(SECTION_FAULTS, agent);
    for (const {
      section: {
        rule: { name, at },
        occurrences,
      },
      inCase,
    } of missing) {
      const meant =
        !occurrences.length &&
        nearest(
          sectionKey(name),
          unlisted.map(({ key }) => key),
        );
      const keys = meant ? unlisted.map(({ key }) => key) : [];
      const sharers = manifest.agents.filter((other) => other.sections.some((rule) => rule.at.start === at.start));
      const remedy = occurrences.length ? 'give it text for that case' : `add a fragment or a heading named ${name}`;
      report({
        at,
        message: `the section \`${name}\` is missing${inCase}`,
        help: meant ? `did you mean \`${meant}\`?` : `${remedy}, or write \`${name}?\` to make it optional`,
        fix: rename({ value: name, at }, certainMatch(sectionKey(name), keys)),
        sharedBy: sharers.filter(({ isAbstract }) => !isAbstract).map((other) => other.name),
        related: occurrences.slice(0, 3).map((each) => ({ at: each.at, message: `${placeOf(each)} is left out then` })),
      });
    }
  },
};
