import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MANIFEST } from '../support/project.js';
import { compileInternally } from '../support/prompts.js';
import { settings, textOf } from '../support/property.js';

const PIECES = [
  ...['\n', '\n\n', ' ', 'word', '`', '\\', '<!-- promptc: note -->'],
  ...['{{CWD}}', '<<CWD>>', '${CWD}', '{{OS}}', '{{ROLE}}', '${ROLE}', '${ROLES}', '{{role}}', '{{ROLE', '${HOME}'],
  ...['{{TICKET}}', '${TICKET}', '{{FILES}}', '{{KEPT}}', '$<KIMI_WORK_DIR>'],
];
const vars = fc.subarray(['ROLE', 'CWD', 'KIMI_OS', 'HOME']).map((names) => names.map((name) => [name, 'x']));

/** All that the agents get from the text, with its origins. */
function outcome(text, agentVars) {
  const agents = agentVars.map((own, index) => [`a${index}`, { fragments: 'a.md', vars: Object.fromEntries(own) }]);
  const manifest = {
    literal: ['KEPT'],
    placeholders: { TICKET: { default: 'none' }, FILES: { list: true } },
    agents: Object.fromEntries(agents),
  };
  const { agents: built, problems } = compileInternally({
    [MANIFEST]: JSON.stringify(manifest),
    'sources/a.md': text,
    'sources/empty.md': '',
  });
  expect(built).toHaveLength(agents.length);
  return {
    segments: built.map(({ prompt }) => prompt.segments.map((each) => [each.kind, each.text, each.origin?.start])),
    diagnostics: problems
      .diagnostics()
      .filter(({ file }) => file === 'sources/a.md')
      .map(({ code, line, column, agents: names }) => [code, line, column, names]),
  };
}

// An include keeps a text from being shared, and that of an empty file adds nothing.
test('a text that agents share is what each would have expanded for itself', () => {
  fc.assert(
    fc.property(textOf(PIECES, 6), fc.array(vars, { minLength: 1, maxLength: 3 }), (start, agentVars) => {
      const text = `${start}\n\nEnd.`;
      expect(outcome(text, agentVars)).toEqual(outcome(`${text}{file:empty.md}`, agentVars));
    }),
    settings(400),
  );
});
