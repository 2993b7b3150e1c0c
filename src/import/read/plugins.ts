import { basename, dirname, join } from 'node:path';
import { PLUGIN_FOLDERS, PLUGIN_MARKER } from '../../targets/claude/plugins.js';
import type { Reader } from './reader.js';

/** The target for a file in a Claude Code plugin, whose folders lie beside `.claude-plugin`. */
export function pluginTarget(file: string, reader: Reader): string | undefined {
  for (let folder = dirname(file); folder !== dirname(folder); folder = dirname(folder)) {
    const target = PLUGIN_FOLDERS.get(basename(folder));
    if (target && reader.isFolder(join(dirname(folder), PLUGIN_MARKER))) return target;
  }
  return undefined;
}
