import type { Rule } from '../compiler/model.js';
import { placeOf, SECTION_FAULTS } from './shared/section-faults.js';

export const sectionOrder: Rule<'section-order'> = {
  code: 'section-order',
  severity: 'error',
  summary: 'Sections are not in the order of `sections` in some case.',
  reason:
    "Order matters to a model and to a provider's prompt cache, and inheritance or a glob can change it " +
    'unnoticed.',
  bad: [{ text: '# Rules\n\n# Role\n', agent: 'sections: [role, rules]' }],
  good: [{ text: '# Role\n\n# Rules\n', agent: 'sections: [role, rules]' }],
  checkAgent(agent, { ask }, report) {
    for (const { section, first, side, other, inCase } of ask(SECTION_FAULTS, agent).misplaced) {
      const otherName = other.section.rule.name;
      report({
        at: first.at,
        message: `the section \`${section.rule.name}\` must come ${side} \`${otherName}\`${inCase}`,
        related: [
          { at: other.first.at, message: `\`${otherName}\` is here` },
          { at: section.rule.at, message: 'the order is set here' },
        ],
        help: `move ${placeOf(first)} ${side} ${placeOf(other.first)}, or change \`sections\``,
      });
    }
  },
};
