import { countTokens as countO200k } from 'gpt-tokenizer';
import { countTokens as countCl100k } from 'gpt-tokenizer/encoding/cl100k_base';
import { FileSystem } from '../../src/base/files/file-system.js';
import { memoryHost } from '../../src/base/files/memory-host.js';
import { Memo } from '../../src/base/memo.js';
import { BUILT_IN } from '../../src/built-in.js';
import { compileProject } from '../../src/compiler/compile.js';
import { MANIFEST } from './project.js';

const AS_TEXT = { disallowedSpecial: new Set() };

/** gpt-tokenizer's own counts, which promptc's must equal. */
export const ORACLES = {
  o200k_base: (text) => countO200k(text, AS_TEXT),
  cl100k_base: (text) => countCl100k(text, AS_TEXT),
};

/** A project whose agent `a` joins these texts in order. */
export function filesFor(texts, agent = {}, settings = {}) {
  const fragments = texts.map((_text, index) => `${index}.md`);
  return {
    [MANIFEST]: JSON.stringify({ ...settings, agents: { a: { fragments, ...agent } } }),
    ...Object.fromEntries(texts.map((text, index) => [`sources/${index}.md`, text])),
  };
}

/** The compiler's own view, errors or not, with every token count 0. */
export function compileInternally(files) {
  const host = memoryHost(Object.entries(files));
  return compileProject({
    ...BUILT_IN,
    files: new FileSystem(host),
    manifest: MANIFEST,
    memo: new Memo(),
    tokenizer: () => () => 0,
  });
}
