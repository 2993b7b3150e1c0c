import { join } from 'node:path';
import { decodeSource } from '../../base/decode.js';
import { ignoreProblems } from '../../base/diagnostic.js';
import { readOwnFile } from '../disk-host.js';

export const MANIFEST_NAMES = ['prompts.config.yaml', 'prompts.config.yml'] as const;

/** Tells a manifest from another tool's YAML file of the same name. */
const AGENTS_KEY = /(?:^|[{,]\s*)["']?agents["']? *:/m;

export function hasAgents(folder: string, name: string): boolean {
  const bytes = readOwnFile(join(folder, name), folder);
  const source = bytes && bytes !== 'folder' ? decodeSource(name, bytes, ignoreProblems) : undefined;
  return AGENTS_KEY.test(source?.text ?? '');
}

/** `x.config.yaml` gives `x`, which names its lock and its local state. */
export function stemOf(manifestName: string): string {
  return manifestName.replace(/(?:\.config)?\.[^.]*$/, '');
}

export function lockNameOf(manifestName: string): string {
  return `${stemOf(manifestName)}.lock.json`;
}
