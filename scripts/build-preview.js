import { build } from 'esbuild';

const PAGE = 'src/preview/page';

/** Bundles the preview page into lib/preview/, where the server reads it. */
export function buildPreview() {
  return build({
    entryPoints: [{ in: `${PAGE}/main.ts`, out: 'page' }, `${PAGE}/page.css`, `${PAGE}/index.html`, `${PAGE}/icon.svg`],
    loader: { '.html': 'copy', '.svg': 'copy' },
    outdir: 'lib/preview',
    bundle: true,
    format: 'esm',
    target: 'es2023',
    minify: true,
    logLevel: 'warning',
  });
}
