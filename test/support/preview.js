import { MANIFEST } from './project.js';
import { eventually, startWatching } from './watching.js';

export const SAMPLE = {
  [MANIFEST]: `rules: { flag-unused: off }
flags:
  has_git: { default: true, runtime: true }
  has_lsp: { default: false, runtime: true }
  model: { default: claude, values: [claude, gpt], runtime: true }
agents:
  coder:
    description: Writes code
    fragments:
      - core/rules.md
      - { path: env/git.md, when: has_git, title: Git }
      - { path: core/gpt.md, when: { model: gpt } }
      - { path: env/system.md, unless: { target: claude-code } }
    budget: 4000
    targets: [module, kimi-cli, claude-code]
  reviewer:
    fragments: [core/rules.md]
`,
  'sources/core/rules.md': '# Rules\n\nBe brief.\n\n{file:honesty.md}\n',
  'sources/core/honesty.md': 'Say what you did not check.\n',
  'sources/core/gpt.md': 'Use plain lists.\n',
  'sources/env/git.md': 'Commit small steps.\n',
  'sources/env/system.md': 'You work in {{CWD}}.\n',
};

/** Starts `promptc watch --serve`, on a free port unless one is given. */
export async function startPreview(folder, port = '0', ...args) {
  const session = await startWatching(folder, '--serve', port, ...args);
  await eventually(() => session.stderr).toMatch(/^Preview: \S+\n/);
  const url = new URL(session.stderr.split(/\s/)[1]);
  return { session, url: url.href, port: url.port };
}
