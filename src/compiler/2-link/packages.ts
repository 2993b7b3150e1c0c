import { basename, dirname, join } from 'node:path';
import type { Files } from '../../base/files/file-system.js';

export const PACKAGE_PREFIX = 'npm:';

const SPECIFIER = /^((?:@[\w~-][\w.~-]*\/)?[\w~-][\w.~-]*)(?:\/(.*))?$/;

interface PackageFolder {
  readonly name: string;
  /** The folder inside the package, or nothing for its top. */
  readonly subpath: readonly string[];
}

/** Reads what follows `npm:`. A version, or a path that leaves the package, makes it invalid. */
export function parseSpecifier(specifier: string): PackageFolder | undefined {
  const [, name, rest = ''] = SPECIFIER.exec(specifier) ?? [];
  const subpath = rest.split('/').filter((part) => part && part !== '.');
  return name === undefined || subpath.includes('..') ? undefined : { name, subpath };
}

/** As Node looks for a package: in the `node_modules` of the folder, then of each folder above it. */
export function findPackage(name: string, folder: string, files: Files): string | undefined {
  const candidate = join(folder, 'node_modules', name);
  const realPath = basename(folder) === 'node_modules' ? undefined : files.realPath(candidate);
  if (realPath && files.list(realPath)) return candidate;
  return dirname(folder) === folder ? undefined : findPackage(name, dirname(folder), files);
}
