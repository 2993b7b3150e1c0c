import { resolve } from 'node:path';
import { decodeSource } from '../base/decode.js';
import { hasErrors } from '../base/diagnostic.js';
import { FileSystem } from '../base/files/file-system.js';
import type { Host } from '../base/files/host.js';
import { Memo } from '../base/memo.js';
import { ProblemList } from '../base/problem-list.js';
import { Field } from '../base/yaml/field.js';
import { parseYaml } from '../base/yaml/parse.js';
import { reportYamlProblems } from '../base/yaml/tree.js';
import { BUILT_IN } from '../built-in.js';
import { type Compilation, compileProject } from '../compiler/index.js';
import { type LockedFile, lockText } from '../snapshot/lock/lock.js';
import { readLock, type StoredLock } from '../snapshot/lock/read-lock.js';
import { wholeFilesInLock } from '../snapshot/plan/ownership.js';
import type { ImportInput } from './plan.js';
import { Reader } from './read/reader.js';

/** The project that originals go into, which may not exist yet. Nothing here writes. */
export class Destination {
  readonly input: ImportInput;
  readonly problems: ProblemList = new ProblemList();
  readonly reader: Reader;
  readonly stored: StoredLock;
  readonly #memo = new Memo();
  readonly #manifestBytes: Uint8Array | undefined;

  constructor(input: ImportInput) {
    this.input = input;
    this.reader = new Reader(new FileSystem(input.host), this.problems.report, (path) =>
      input.onProgress(`reading ${path}`),
    );
    this.stored = readLock(input.lock);
    this.#manifestBytes = this.reader.bytes(resolve(input.host.folder, input.manifestName));
  }

  get hasManifest(): boolean {
    return this.#manifestBytes !== undefined;
  }

  get hasFailed(): boolean {
    return hasErrors(this.problems.diagnostics());
  }

  compile(host: Host): Compilation {
    const { manifestName, tokenizer, onProgress } = this.input;
    const files = new FileSystem(host);
    const formerOutputs = new Set(wholeFilesInLock(this.stored).flatMap(({ path }) => files.writablePath(path) ?? []));
    const context = { files, manifest: manifestName, memo: this.#memo, tokenizer, formerOutputs, onProgress };
    return compileProject({ ...BUILT_IN, ...context });
  }

  reportMissingPaths(): void {
    const { reader } = this;
    for (const path of this.input.paths.filter((other) => !reader.isFolder(other) && !reader.bytes(other))) {
      const message = `there is no file or folder at ${reader.pathOf(path)}`;
      reader.report({ code: 'io-error', message, help: 'correct the path' });
    }
  }

  writablePath(path: string): string {
    const realPath = this.reader.files.writablePath(path);
    const message = `${path} leads out of the project, or into .git`;
    if (!realPath)
      this.problems.report({ code: 'path-outside', at: path, message, help: 'remove the link in its path' });
    return realPath ?? resolve(this.input.host.folder, path);
  }

  /** The manifest that is there, else a new one that starts with the usual head and `moreHead`. */
  readManifest(moreHead = ''): Field | undefined {
    const bytes = this.#manifestBytes;
    const { manifestName: path, manifestHead } = this.input;
    const { report } = this.problems;
    const source = bytes ? decodeSource(path, bytes, report) : { path, text: manifestHead + moreHead };
    if (!source) return undefined;
    const { root, problems } = parseYaml(source.text);
    reportYamlProblems(problems, source, 'manifest-invalid', report);
    const manifest = root && new Field(root, source);
    for (const field of [manifest, manifest?.get('agents'), manifest?.get('placeholders')])
      if (field && !field.isMap && !field.isNull)
        report({ code: 'manifest-invalid', at: field.at, message: 'expected a map' });
    return manifest;
  }

  /** Records the originals that the next build may replace. */
  lockWrites(replaced: readonly LockedFile[]): [string, string][] {
    const { lockName } = this.input;
    const { state, lock } = this.stored;
    if (!replaced.length) return [];
    if (state !== 'valid' && state !== 'absent') {
      const message = `${lockName} cannot be read, so the originals cannot be recorded in it`;
      this.problems.report({ code: 'import-invalid', at: lockName, message, help: 'run `promptc build` first' });
    }
    const imported = new Map([...lock.imported, ...replaced].map(({ path, hash }) => [path, { path, hash }]));
    return [[this.writablePath(lockName), lockText({ ...lock, imported: [...imported.values()] })]];
  }
}
