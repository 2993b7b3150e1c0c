import { expect, test } from 'vitest';
import { estimateTokens } from '../../src/runtime/estimate-tokens.js';
import * as runtime from '../../src/runtime/index.js';
import { HARD_TEXTS } from '../support/hard-texts.js';
import { spawnPython } from '../support/jinja.js';
import { MANIFEST, project } from '../support/project.js';
import { REVIEW, SMALL } from '../support/review-agent.js';

function printedBy(app, program, input) {
  const { stdout, stderr } = spawnPython(['-c', `import json, sys\n${program}`], {
    cwd: app.folder,
    input: JSON.stringify(input),
  });
  expect(stderr).toBe('');
  return JSON.parse(stdout);
}

test('Python gives the same requests and the same hash', () => {
  const app = project(REVIEW)
    .edit('sources/read.json', '"string"', '"number", "minimum": 0.00001, "title": "é😀\\ud800"')
    .build();
  const prompt = runtime.render(JSON.parse(app.read('dist/review/prompt.json')), { values: SMALL });
  const program = `from dist.review.prompt import *
p = render(json.load(sys.stdin))
print(json.dumps([p.name, p.hash, anthropic_request(p, "1h"), openai_chat_request(p), openai_responses_request(p), gemini_request(p)]))`;
  const inSnakeCase = (request) =>
    JSON.parse(
      JSON.stringify(request).replace(/"\w+":/g, (key) =>
        key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
      ),
    );
  expect(printedBy(app, program, SMALL)).toEqual([
    'review',
    prompt.hash,
    runtime.anthropicRequest(prompt, { ttl: '1h' }),
    runtime.openaiChatRequest(prompt),
    runtime.openaiResponsesRequest(prompt),
    inSnakeCase(runtime.geminiRequest(prompt)),
  ]);
});

test('Python makes the same estimate of every script', () => {
  const texts = Object.values(HARD_TEXTS);
  const program =
    'from dist.review.prompt import _estimate_tokens\nprint([_estimate_tokens(text) for text in json.load(sys.stdin)])';
  expect(printedBy(project(REVIEW).build(), program, texts)).toEqual(texts.map(estimateTokens));
});

test("a prompt.py holds only what its prompt uses, and one helper takes any prompt's result", () => {
  const app = project(REVIEW)
    .edit(MANIFEST, 'agents:\n', 'agents:\n  plain: { fragments: answer.md, targets: [python] }\n')
    .build();
  const parts = /def (?:_truncate|_estimate_tokens|_compile_loop|_keep_inside)\(/g;
  expect(['plain', 'review'].map((name) => app.read(`dist/${name}/prompt.py`).match(parts)?.length)).toEqual([
    undefined,
    4,
  ]);
  app.write({
    'dist/__init__.py': '',
    'use.py': `from dist.plain import prompt as plain
from dist.review import prompt as review

print(plain.openai_chat_request(review.render({"author": {"name": "Ada"}, "files": []}))["messages"][1]["role"])
print(review.anthropic_request(plain.render())["messages"])
`,
  });
  expect(spawnPython(['-m', 'mypy', '--strict', 'use.py'], { cwd: app.folder }).stdout).toContain('Success');
  expect(spawnPython(['use.py'], { cwd: app.folder }).stdout).toBe('user\n[]\n');
});
