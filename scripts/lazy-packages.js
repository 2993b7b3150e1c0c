/** Packages that many runs never call. The command loads each from a file of its own, on first use. */
export const LAZY_PACKAGES = [
  '@rgrove/parse-xml',
  'brace-expansion',
  'jsonc-parser',
  'picomatch',
  'remark-parse',
  'smol-toml',
  'string-width',
  'unified',
  'yaml',
];

/** src/cli/launch.ts knows these files by the start of their names. */
export const fileOfPackage = (name) => `package-${name.split('/').at(-1)}.js`;

export const lazyPackages = {
  name: 'lazy-packages',
  setup({ onResolve }) {
    onResolve({ filter: /^[^.]/ }, ({ path }) =>
      LAZY_PACKAGES.includes(path) ? { path: `./${fileOfPackage(path)}`, external: true } : undefined,
    );
  },
};
