import type { Rule } from '../compiler/model.js';
import { SECTION_FAULTS } from './shared/section-faults.js';

export const sectionUnexpected: Rule<'section-unexpected'> = {
  code: 'section-unexpected',
  severity: 'error',
  summary: 'With `strictSections`, a fragment holds none of the listed sections.',
  reason: 'It keeps a glob from bringing in text that has no agreed place.',
  bad: [{ text: '# Notes\n', agent: 'sections: [role?]\nstrictSections: true' }],
  good: [{ text: '# Role\n', agent: 'sections: [role?]\nstrictSections: true' }],
  checkAgent(built, { ask }, report) {
    if (!built.agent.hasStrictSections) return;
    const { sections } = ask(SECTION_FAULTS, built);
    const holdsSection = new Set(sections.flatMap(({ occurrences }) => occurrences.map(({ fragment }) => fragment)));
    for (const { listed } of built.fragments.filter((fragment) => !holdsSection.has(fragment))) {
      report({
        at: listed.entry.path.at,
        message: `${listed.ref.name} holds none of the listed sections`,
        help: `add \`${listed.section}\` to \`sections\`, or give the fragment a listed \`section\` in its frontmatter`,
      });
    }
  },
};
