import { basename, dirname, join, resolve } from 'node:path';
import type { Problem } from '../../base/diagnostic.js';
import type { Files } from '../../base/files/file-system.js';
import { isInside, relativePath } from '../../base/files/paths.js';
import type { Span } from '../../base/source-file.js';
import { certainMatch, rename, suggest } from '../../base/suggest.js';
import { type CompileQuery, trackedFiles } from '../1-parse/inputs.js';
import type { Layer } from '../model/fragment.js';
import type { Manifest } from '../model/manifest.js';
import { findPackage, PACKAGE_PREFIX, parseSpecifier } from './packages.js';

export interface Layers {
  readonly layers: readonly Layer[];
  /** False if a layer is missing, which would make every file in it seem missing too. */
  readonly isComplete: boolean;
}

interface Declared {
  readonly value: string;
  /** Absent for the default folder. */
  readonly at: Span | undefined;
}

function folderLayer({ value, at }: Declared, absolute: string, files: Files, otherwise: string): Layer | Problem {
  const realPath = files.realPath(absolute);
  if (realPath && files.list(realPath)) return { path: relativePath(files.host.folder, absolute), realPath };
  const name = basename(value);
  const folders = [...(files.list(dirname(absolute)) ?? [])].flatMap(([other, { kind }]) =>
    kind === 'file' ? [] : other,
  );
  const help = suggest(name, folders, otherwise);
  const meant = certainMatch(name, folders);
  const fix = at && rename({ value, at }, meant && value.slice(0, value.lastIndexOf(name)) + meant);
  return { code: 'fragment-missing', message: `the sources folder \`${value}\` does not exist`, help, fix };
}

function packageLayer(declared: Declared, files: Files): Layer | Problem {
  const { value } = declared;
  const specifier = parseSpecifier(value.slice(PACKAGE_PREFIX.length));
  if (!specifier) {
    const help = 'write `npm:NAME` or `npm:@SCOPE/NAME/FOLDER`; the version belongs in package.json';
    return { code: 'manifest-invalid', message: `\`${value}\` does not name a package, or a folder in one`, help };
  }
  const { name, subpath } = specifier;
  const home = findPackage(name, files.host.folder, files);
  if (!home) {
    const help = `install the project's dependencies, or add it with \`npm install --save-dev ${name}\``;
    return { code: 'fragment-missing', message: `the package \`${name}\` is not installed`, help };
  }
  const layer = folderLayer(declared, join(home, ...subpath), files, `name a folder that \`${name}\` publishes`);
  const packagePath = PACKAGE_PREFIX + [name, ...subpath].join('/');
  return 'code' in layer ? layer : { ...layer, packageName: name, packagePath };
}

function layerOf(declared: Declared, files: Files): Layer | Problem {
  const { value, at } = declared;
  if (value.startsWith(PACKAGE_PREFIX)) return packageLayer(declared, files);
  const absolute = resolve(files.host.folder, value);
  const realPath = files.realPath(absolute);
  if (realPath && !at && !isInside(files.host.root, realPath)) {
    const help = 'name the folder that it leads to under `sources` in the manifest';
    return { code: 'path-outside', message: '`sources` is a link that leads out of the project', help };
  }
  return folderLayer(declared, absolute, files, 'create it, or set `sources` to the folder of your fragments');
}

/** The folders that `sources` names. */
export const LAYERS: CompileQuery<Manifest, Layers> = {
  compute(manifest, run, report) {
    const files = trackedFiles(run);
    // Mirrors need no folder of fragments.
    const hasOnlyMirrors = manifest.agents.every(({ mirror }) => mirror) && manifest.mirrors.length > 0;
    const usual = hasOnlyMirrors ? [] : ['sources'];
    const declared = manifest.layers.length ? manifest.layers : usual.map((value) => ({ value, at: undefined }));
    const layers: Layer[] = [];
    for (const each of declared) {
      const layer = layerOf(each, files);
      if (!('code' in layer)) layers.push(layer);
      // A manifest that only steers `lint` needs no sources.
      else if (each.at || manifest.agents.length) report({ ...layer, at: each.at ?? manifest.source.path });
    }
    return { layers, isComplete: layers.length === declared.length };
  },
  isSame: (old, now) => JSON.stringify(old) === JSON.stringify(now),
};
