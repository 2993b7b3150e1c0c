import type { Rule } from '../compiler/model.js';
import { placeOf, SECTION_FAULTS } from './shared/section-faults.js';
import type { Occurrence } from './shared/section-occurrences.js';

export const sectionDuplicate: Rule<'section-duplicate'> = {
  code: 'section-duplicate',
  severity: 'error',
  summary: 'A section starts twice in some case.',
  reason:
    'Two sections of one name are usually an override that was added instead of put in place. Neighbouring ' +
    'fragments of one section count as one.',
  bad: [{ text: '# Rules\n\nBe brief.\n\n# Rules\n\nBe kind.\n', agent: 'sections: [rules]' }],
  good: [{ text: '# Rules\n\nBe brief.\n\n## Rules\n\nBe kind.\n', agent: 'sections: [rules]' }],
  checkAgent(agent, { ask }, report) {
    for (const { section, first, again, between, inCase } of ask(SECTION_FAULTS, agent).repeated) {
      const place = (occurrence: Occurrence): string => (between ? `, in ${placeOf(occurrence)}` : '');
      report({
        at: again.at,
        message: `the section \`${section.rule.name}\` starts a second time${place(again)}${inCase}`,
        related: [{ at: first.at, message: `it first starts here${place(first)}` }],
        help: between
          ? `move ${between.listed.ref.name} from between them, or rename one`
          : 'merge the two, or rename one',
      });
    }
  },
};
