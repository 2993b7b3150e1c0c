// Types into a real `promptc lsp`, and times each keystroke until its diagnostics arrive.
import { deepStrictEqual } from 'node:assert';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { Editor } from '../test/support/editor.js';
import { range } from './workloads.js';

export class Typist {
  #serial = 0;

  /** `nodeFlags` must load report-memory.cjs. */
  static async start(folder, nodeFlags) {
    const editor = await Editor.start(folder, { node: nodeFlags });
    deepStrictEqual(await editor.problems(), []);
    return new Typist(editor);
  }

  constructor(editor) {
    this.editor = editor;
    this.notes = createInterface(editor.child.stderr)[Symbol.asyncIterator]();
  }

  /** The server's live memory in MB, and the CPU time that it has used in ms. */
  async usage() {
    this.editor.child.kill('SIGUSR2');
    const [, memory, , cpu] = (await this.notes.next()).value.split(' ').map(Number);
    return { memory, cpu };
  }

  async #keystroke(name, from, to, codes) {
    const { editor } = this;
    const arrived = new Promise((resolve) => {
      editor.onDiagnostics = ({ uri, diagnostics }) => uri === editor.uri(name) && resolve(diagnostics);
    });
    const startedAt = performance.now();
    editor.type(name, from, to);
    const diagnostics = await arrived;
    const milliseconds = performance.now() - startedAt;
    deepStrictEqual(
      diagnostics.map(({ code }) => code),
      codes,
    );
    return milliseconds;
  }

  /** Makes a typo in `word` and corrects it, over and over. Each text is new, so that no result can be reused. */
  async type(count, { name, word, typo, code, after }) {
    await this.editor.open(name).settled();
    await sleep(300);
    const latencies = [];
    let typed = word;
    for (const index of range(count)) {
      const next = (index % 2 ? word : typo) + after(this.#serial++);
      latencies.push(await this.#keystroke(name, typed, next, index % 2 ? [] : [code]));
      typed = next;
      await sleep(5);
    }
    await this.editor.close(name).settled();
    return latencies;
  }
}

export const IN_A_FRAGMENT = {
  name: 'sources/part-0.md',
  word: '{{CWD}}',
  typo: '{{CDW}}',
  code: 'placeholder-unknown',
  after: (serial) => ` ${serial}`,
};

export const IN_THE_MANIFEST = {
  name: 'prompts.config.yaml',
  word: '- part-15.md',
  typo: '- prat-15.md',
  code: 'fragment-missing',
  after: (serial) => ` # ${serial}`,
};
