import { cpSync, existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const RELEASE = fileURLToPath(new URL('3154fef', import.meta.url));

/** Copies a project as the release left it. `.promptc` is kept under another name, since it ignores itself in git. */
export function restore(name, folder) {
  cpSync(join(RELEASE, 'projects', name), folder, { recursive: true });
  if (existsSync(join(folder, 'local-state'))) renameSync(join(folder, 'local-state'), join(folder, '.promptc'));
}
