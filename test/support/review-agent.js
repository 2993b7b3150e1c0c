import { MANIFEST } from './project.js';

/** An agent with messages, a template, a tool and cases. */
export const REVIEW = {
  [MANIFEST]: `flags:
  few_shot: { default: false, runtime: true }
  strict: { default: false, runtime: true }
placeholders:
  author: { type: { name: string, "team?": string }, maxTokens: 20 }
  files: { type: [{ path: string, diff: string }], maxTokens: 200 }
  reason: { maxTokens: 30 }
tools:
  read: { description: read.md, schema: read.json }
agents:
  review:
    fragments: [system.md]
    messages:
      - { user: question.md, when: few_shot }
      - { assistant: answer.md, when: few_shot }
      - { user: review.j2 }
      - { assistant: prefill.md }
    templates: { retry: { path: retry.md, budget: 50 } }
    tools: [read]
    budget: 400
    targets: [module, python]
    cases:
      small: { values: cases/small.json }
      taught: { values: { author: { name: Bo }, files: [] }, flags: { few_shot: true, strict: true } }
      again: { template: retry, values: { reason: It was no JSON. } }
`,
  'sources/system.md': 'You review code.\n{% if strict %}\nRefuse what has no test.\n{% endif %}\n',
  'sources/question.md': 'Review `x = 1`.\n',
  'sources/answer.md': 'It is fine.\n',
  'sources/review.j2':
    '{{ author.name }} changed:\n{% for file in files %}<diff>{{ file.diff }}</diff> in {{ file.path }}\n{% endfor %}' +
    '{% if author.team %}Tell {{ author.team }}.{% endif %}\n',
  'sources/prefill.md': '```json\n',
  'sources/retry.md': 'Try again. {{reason}}\n',
  'sources/read.md': 'Reads a file.\n',
  'sources/read.json': '{\n  "type": "object",\n  "properties": {\n    "path": { "type": "string" }\n  }\n}\n',
  'sources/cases/small.json':
    '{\n  "author": { "name": "Ada" },\n  "files": [{ "path": "a.py", "diff": "+1 | 2" }]\n}\n',
};

export const SMALL = JSON.parse(REVIEW['sources/cases/small.json']);
