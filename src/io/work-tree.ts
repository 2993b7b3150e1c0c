import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** The git work tree that holds `folder`, if one does. */
export function workTreeOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : workTreeOf(dirname(folder));
}
