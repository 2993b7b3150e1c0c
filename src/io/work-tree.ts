import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** The git work tree that holds `folder`, if one does. */
export function workTreeOf(folder: string): string | undefined {
  const git = join(folder, '.git');
  // Sandboxes leave an empty `.git` in folders such as /tmp, which git itself passes over.
  if (existsSync(git) && (!statSync(git).isDirectory() || readdirSync(git).length)) return folder;
  return dirname(folder) === folder ? undefined : workTreeOf(dirname(folder));
}
