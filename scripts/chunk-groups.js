import { relative, resolve } from 'node:path';

const importsOf = (paths) => paths.map((path) => `import "./${path}";`).join('');

/**
 * esbuild makes a chunk for each set of `import()` calls that reach a module, so a build would load about fifty files.
 * This plugin lets every call import `first`, and all but those that match `light` import `compiler` too. Each of the
 * two groups then becomes one chunk.
 */
export function chunkGroups({ first, compiler, light }) {
  return {
    name: 'chunk-groups',
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^\..*\.js$/ }, ({ kind, path, resolveDir }) =>
        kind === 'dynamic-import'
          ? { namespace: 'on-demand', path: relative('.', resolve(resolveDir, path)).replaceAll('\\', '/') }
          : undefined,
      );
      onLoad({ filter: /./, namespace: 'on-demand' }, ({ path }) => ({
        contents: `${importsOf(light.test(path) ? first : [...first, ...compiler])} export * from './${path}';`,
        resolveDir: '.',
      }));
    },
  };
}
