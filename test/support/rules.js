import { compile } from 'promptc';
import { MANIFEST } from './project.js';

/** The diagnostics of a project whose one fragment is `a.md`. */
export async function check(manifest, text = 'Be brief.\n', files = {}) {
  const all = { [MANIFEST]: manifest, 'sources/a.md': text, ...files };
  return (await compile({ files: all })).diagnostics;
}

/** Each diagnostic's code, and the text that it points at. */
export function found(diagnostics) {
  return diagnostics.map(({ code, excerpt }) => `${code} ${excerpt?.text.slice(excerpt.start, excerpt.end).trim()}`);
}
