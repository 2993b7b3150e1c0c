import { basename } from 'node:path';
import type { Field } from '../../base/yaml/field.js';

export const RUNTIME_FOLDERS = ['.claude', '.cursor', '.kimi', '.kimi-code', '.opencode', '.agents'];
export const SKILL_FILE = 'SKILL.md';
export const INSTRUCTIONS_FILE = /^(?:AGENTS(?:\.override)?|CLAUDE(?:\.local)?)\.md$/;
export const YAML_FILE = /\.ya?ml$/i;

/** Where each runtime looks. The group is the path that a file has there. */
const HOMES: readonly (readonly [target: string, pattern: RegExp])[] = [
  ['skill', /\/(\.[\w-]+\/skills\/.+\/SKILL\.md)$/],
  ['claude-code', /\/(\.claude\/agents\/.+\.md)$/],
  ['kimi-code', /\/(\.kimi-code\/agents\/.+\.md)$/],
  ['opencode', /\/(\.opencode\/agents?\/.+\.md)$/],
  ['cursor', /\/(\.cursor\/rules\/.+\.mdc?)$/],
  ['kimi-cli', /\/(\.kimi\/.+\.ya?ml)$/],
];

/** Settings that only one runtime has. */
const TELLING_KEYS: readonly (readonly [target: string, keys: readonly string[]])[] = [
  ['cursor', ['globs', 'alwaysApply']],
  ['kimi-code', ['whenToUse', 'override', 'subagents']],
  ['opencode', ['mode', 'permission', 'steps', 'top_p']],
];

export interface Home {
  readonly target: string;
  readonly path: string;
}

export function homeOf(file: string): Home | undefined {
  if (INSTRUCTIONS_FILE.test(basename(file))) return { target: 'agents-md', path: basename(file) };
  for (const [target, pattern] of HOMES) {
    const path = pattern.exec(file.replaceAll('\\', '/'))?.[1];
    if (path) return { target, path };
  }
  return undefined;
}

/** The target that writes a Markdown file like this one, if any does. */
export function targetOf(file: string, settings: Field | undefined): string | undefined {
  const home = homeOf(file);
  if (home) return home.target;
  if (basename(file) === SKILL_FILE) return 'skill';
  if (/\.mdc$/i.test(file)) return 'cursor';
  const told = TELLING_KEYS.find(([, keys]) => settings?.entries.some(({ key }) => keys.includes(key)));
  if (told) return told[0];
  if (settings?.get('tools')?.isMap) return 'opencode';
  if (!settings?.get('description')) return undefined;
  if (settings.get('name')) return 'claude-code';
  return settings.get('temperature') ? 'opencode' : undefined;
}
