import { basename, dirname, resolve } from 'node:path';
import { isInside, relativePath } from '../../base/files/paths.js';
import { certainMatch, rename, suggest } from '../../base/suggest.js';
import { type CompileQuery, trackedFiles } from '../1-parse/inputs.js';
import type { Layer } from '../model/fragment.js';
import type { Manifest } from '../model/manifest.js';

export interface Layers {
  readonly layers: readonly Layer[];
  /** False if a layer is missing, which would make every file in it seem missing too. */
  readonly isComplete: boolean;
}

/** The folders that `sources` names. */
export const LAYERS: CompileQuery<Manifest, Layers> = {
  compute(manifest, run, report) {
    const files = trackedFiles(run);
    const { folder, root } = files.host;
    const declared = manifest.layers.length ? manifest.layers : [{ value: 'sources', at: undefined }];
    const layers: Layer[] = [];
    for (const { value, at = manifest.source.path } of declared) {
      const absolute = resolve(folder, value);
      const realPath = files.realPath(absolute);
      if (realPath && !manifest.layers.length && !isInside(root, realPath)) {
        const help = 'name the folder that it leads to under `sources` in the manifest';
        report({ code: 'path-outside', at, message: '`sources` is a link that leads out of the project', help });
      } else if (realPath && files.list(realPath)) {
        layers.push({ path: relativePath(folder, absolute), realPath });
      } else {
        const name = basename(value);
        const folders = [...(files.list(dirname(absolute)) ?? [])].flatMap(([other, { kind }]) =>
          kind === 'file' ? [] : other,
        );
        const help = suggest(name, folders, 'create it, or set `sources` to the folder of your fragments');
        const meant = certainMatch(name, folders);
        const path = meant && value.slice(0, value.lastIndexOf(name)) + meant;
        const fix = typeof at === 'string' ? undefined : rename({ value, at }, path);
        report({ code: 'fragment-missing', at, message: `the sources folder \`${value}\` does not exist`, help, fix });
      }
    }
    return { layers, isComplete: layers.length === declared.length };
  },
  isSame: (old, now) => JSON.stringify(old) === JSON.stringify(now),
};
