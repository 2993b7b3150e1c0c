import { basename, dirname, join } from 'node:path';
import type { Reader } from './reader.js';

const PLUGIN_FOLDERS = new Map([
  ['agents', 'claude-code'],
  ['commands', 'claude-command'],
  ['output-styles', 'markdown'],
]);

/** The target for a file in a Claude Code plugin, whose folders lie beside `.claude-plugin`. */
export function pluginTarget(file: string, reader: Reader): string | undefined {
  for (let folder = dirname(file); folder !== dirname(folder); folder = dirname(folder)) {
    const target = PLUGIN_FOLDERS.get(basename(folder));
    if (target && reader.isFolder(join(dirname(folder), '.claude-plugin'))) return target;
  }
  return undefined;
}
