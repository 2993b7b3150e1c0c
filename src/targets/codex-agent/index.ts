import type { TargetContext } from '../../compiler/model.js';
import { requireDescription, requireName, requireSuffix } from '../shared/checks.js';
import { settingsOf } from '../shared/options.js';
import type { RuntimeTarget } from '../shared/reading.js';
import type { Settings } from '../shared/settings-text.js';
import { tomlSegments } from '../shared/toml.js';
import { options, PROMPT_KEY } from './options.js';
import { codexAgentFormat } from './read.js';

/** Settings of other runtimes' agents, which are easily copied over. Codex's own keys are too many to list. */
const FOREIGN_KEYS = ['color', 'temperature', 'permissionMode', 'disallowedTools', 'maxTurns', 'mcpServers'];

function areNicknames(value: unknown): boolean {
  const names = Array.isArray(value) ? value.map((name) => String(name).trim()) : [];
  return names.length > 0 && new Set(names).size === names.length && names.every((name) => /^[\w -]+$/.test(name));
}

function checkAccepted({ options: given, prompt, report }: TargetContext, settings: Settings): void {
  for (const [key, { value, at }] of Object.entries(settings)) {
    const refuse = (message: string): void => report({ code: 'target-invalid', at, message, help: 'remove it' });
    if (key === PROMPT_KEY) refuse(`\`${key}\` is the prompt, and would be in the file twice`);
    if (FOREIGN_KEYS.includes(key)) refuse(`Codex rejects an agent with the unknown key \`${key}\``);
    if (key === 'nickname_candidates' && !areNicknames(value)) {
      const help = 'list one or more different names, of ASCII letters, digits, spaces, `-` and `_`';
      report({ code: 'target-invalid', at, message: 'Codex rejects an agent with these nicknames', help });
    }
    if (key === 'tools' && Array.isArray(value)) refuse('Codex rejects an agent whose `tools` is a list');
  }
  if (prompt.text.trim()) return;
  const message = 'Codex ignores an agent with an empty prompt';
  report({ code: 'target-invalid', at: given.keyAt, message, help: 'give the agent some text' });
}

export const codexAgent: RuntimeTarget = {
  options,
  defaultPath: (agent) => `.codex/agents/${agent}.toml`,
  facts: { callsByName: true },
  comments: ['hash'],
  dataFormat: { language: 'toml', promptKey: PROMPT_KEY },
  reading: { fileName: /\.toml$/i, format: codexAgentFormat },
  write(context) {
    requireSuffix(context, 'Codex', '.toml');
    const name = requireName(context, /\S/, 'it may not be blank');
    const settings = { name, description: requireDescription(context), ...settingsOf(context.options, options) };
    checkAccepted(context, settings);
    return [tomlSegments(settings, PROMPT_KEY, context)];
  },
};
