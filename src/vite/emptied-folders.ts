import { resolve } from 'node:path';
import type { ResolvedConfig } from 'vite';
import { isInside } from '../base/files/paths.js';

function emptiedBy(build: ResolvedConfig['build'], root: string): string[] {
  // Vite 8 keeps the old name for its `rolldownOptions`.
  const outputs = [build.rollupOptions.output ?? {}].flat();
  const folders = outputs.map(({ dir }) => resolve(root, dir ?? build.outDir));
  const areAllBelowRoot = folders.every((folder) => folder !== root && isInside(root, folder));
  return build.write && (build.emptyOutDir ?? areAllBelowRoot) ? folders : [];
}

/** The folders that `vite build` empties, by Vite's own rules. Vite 5 has no environments. */
export function emptiedFolders({ build, environments, root }: ResolvedConfig): string[] {
  const builds = [build, ...Object.values(environments ?? {}).map((environment) => environment.build)];
  return builds.flatMap((each) => emptiedBy(each, resolve(root)));
}
