import { expect, onTestFinished } from 'vitest';
import { Editor } from '../support/editor.js';
import { MANIFEST, project } from '../support/project.js';

export const FILES = {
  [MANIFEST]: `vars:
  PRODUCT: Forge
placeholders:
  TICKET: { description: The open ticket., maxTokens: 20 }
  SKILLS: { list: [name, path?], maxTokens: 50, default: [] }
flags:
  has_git: true
  model: { values: [claude, gpt-5], runtime: true }
tools:
  bash: tools/bash.md
agents:
  base:
    abstract: true
    fragments:
      - core/identity.md
      - { path: core/git.md, when: has_git }
      - core/skills.md
    sections: [identity, git?, skills]
    tools: [bash]
  coder:
    extends: base
    budget: { total: 900, core: 500 }
    targets: [module]
  reviewer:
    extends: base
    vars: { PRODUCT: "[Anvil](x)" }
    flags: { has_git: false }
`,
  'sources/core/identity.md': 'You are {{PRODUCT}}, on <<TICKET>>.\n\n{file:../shared/tone.md}\n',
  'sources/core/git.md': '---\nwhen: { tool: bash }\n---\nCommit with `bash`.\n',
  'sources/core/skills.md': `{% if has_git and model == "gpt-5" %}
Be bold.
{% else %}
Be careful.
{% endif %}
{% for skill in SKILLS %}
- {{skill.name}}{% if skill.path %} in {{skill.path}}{% endif %}
{% endfor %}
`,
  'sources/shared/tone.md': 'Speak as {{PRODUCT}} does.\n',
  'sources/tools/bash.md': 'Runs a command for {{PRODUCT}}.\n',
  'README.md': 'This is no prompt: {{PRODUCT}} {{PRODUKT}} {% fi %}\n',
};

/** The server must log no error, and stop cleanly. */
export async function editorIn(folder, options) {
  const editor = await Editor.start(folder, options);
  onTestFinished(async () => {
    expect(await editor.stop()).toBe(0);
    expect(editor.errors).toEqual([]);
  });
  return editor;
}

export async function editing(files = FILES) {
  const app = project(files);
  return { app, editor: await editorIn(app.folder) };
}
