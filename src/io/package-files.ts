import { fileURLToPath } from 'node:url';

/** A file of promptc's own package. This module is two folders below its root, both in src/ and once bundled. */
export function packagePath(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}
