import { compile } from 'promptc';
import { expect, test } from 'vitest';

test("a fault in a var's value is located in the manifest, and an open fence is an error if text follows", async () => {
  const manifest =
    'vars:\n  MOOD: kind\u202e\n  STEPS: |\n    Run:\n    ```sh\n    npm test\n' +
    'agents: { a: { fragments: [a.md, b.md] } }\n';
  const files = {
    'prompts.config.yaml': manifest,
    'sources/a.md': 'Be {{MOOD}}.\n\n{{STEPS}}\n',
    'sources/b.md': 'End.\n',
  };
  expect((await compile({ files })).diagnostics).toMatchObject([
    { code: 'hidden-character', file: 'prompts.config.yaml', line: 2, column: 13 },
    { code: 'fence-unclosed', severity: 'error', file: 'prompts.config.yaml', line: 5, column: 5 },
  ]);
});
