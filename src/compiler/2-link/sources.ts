import { posix } from 'node:path';
import { decodeSource } from '../../base/decode.js';
import type { Problem, Report } from '../../base/diagnostic.js';
import type { FileSystem } from '../../base/files/file-system.js';
import { isGlob } from '../../base/files/glob.js';
import { MAX_SOURCE_FILES } from '../../base/limits.js';
import type { Located, SourceFile, Span } from '../../base/source-file.js';
import { nearest } from '../../base/suggest.js';
import { type Fragment, parseFragment } from '../1-parse/fragment/parse.js';
import type { Memo } from '../memo.js';
import type { Lookup } from './lookups.js';
import { FRAGMENT_EXTENSION, normalizeName, type SourceRef, type SourceTree, tooManyFiles } from './source-tree.js';

export interface ReadFragment {
  readonly ref: SourceRef;
  readonly fragment: Fragment;
}

interface Recorded<Value> {
  readonly value: Value;
  readonly problems: readonly Problem[];
}

/** Computes a value once, and raises its problems for every agent that asks. */
function once<Value>(
  known: Map<string, Recorded<Value>>,
  key: string,
  report: Report,
  compute: (report: Report) => Value,
): Value {
  let recorded = known.get(key);
  if (!recorded) {
    const problems: Problem[] = [];
    recorded = { value: compute((problem) => problems.push(problem)), problems };
    known.set(key, recorded);
  }
  for (const problem of recorded.problems) report(problem);
  return recorded.value;
}

/** Finds, reads and parses source files, each once in a run. */
export class Sources {
  readonly tree: SourceTree;
  /** Every fragment read so far, by its path. */
  readonly fragments = new Map<string, ReadFragment>();
  readonly #files: FileSystem;
  readonly #memo: Memo;
  readonly #outputs: ReadonlySet<string>;
  readonly #texts = new Map<string, Recorded<SourceFile | undefined>>();
  readonly #globs = new Map<string, Recorded<SourceRef[]>>();
  readonly #found = new Map<string, SourceRef>();
  #allNames: string[] | undefined;
  #lookups: Lookup[] | undefined;

  constructor(tree: SourceTree, files: FileSystem, outputs: ReadonlySet<string>, memo: Memo) {
    this.tree = tree;
    this.#files = files;
    this.#outputs = outputs;
    this.#memo = memo;
  }

  /** Adds to `lookups` all that `work` asks. */
  recording<Value>(lookups: Lookup[], work: () => Value): Value {
    this.#lookups = lookups;
    try {
      return work();
    } finally {
      this.#lookups = undefined;
    }
  }

  #find(path: Located<string>, report: Report): SourceRef | undefined | null {
    const ref = this.#found.get(path.value) ?? this.tree.find(path, report);
    if (ref && this.#outputs.has(ref.realPath)) {
      const help = 'keep the text in a fragment of its own';
      report({
        code: 'output-conflict',
        at: path.at,
        message: `${ref.path} is an output, so it cannot be an input`,
        help,
      });
      return null;
    }
    if (ref) this.#found.set(path.value, ref);
    return ref;
  }

  #reportMissing({ value, at }: Located<string>, otherwise: string, report: Report, from?: string): void {
    if (!this.tree.isComplete) return;
    const name = normalizeName(value);
    this.#allNames ??= this.tree.allFragments(at).map((ref) => ref.name);
    const { base } = posix.parse(name);
    const meant =
      nearest(name, this.#allNames) ??
      this.#allNames.find((other) => posix.basename(other) === base || other === `${name}.md`);
    const folders = this.tree.layers.map(({ path }) => `${path || '.'}/`).join(' or ');
    let help =
      meant && !isGlob(name) ? `did you mean \`${posix.relative(`/${from ?? ''}`, `/${meant}`)}\`?` : otherwise;
    if (name.startsWith('!')) help = 'to leave files out, list them under `omit`';
    else if (isGlob(name) && /\.\w+$/.test(name) && !FRAGMENT_EXTENSION.test(name))
      help = 'a glob takes only .md, .mdc, .txt and .xml files; name any other outright';
    else if (this.tree.isFolder(name))
      help = `that is a folder; ${from === undefined ? `for the files in it, write \`${posix.join(name, '*.md')}\`` : 'name one file'}`;
    const message = isGlob(name)
      ? `\`${value}\` matches no fragment in ${folders}`
      : `there is no file \`${name}\` in ${folders}`;
    report({ code: 'fragment-missing', at, message, help });
  }

  /** One file. `from` is the folder that a suggestion should be relative to. */
  file(path: Located<string>, report: Report, from = '.'): SourceRef | undefined {
    const ref = this.#find(path, report);
    if (ref === undefined) this.#reportMissing(path, 'create it, or correct the path', report, from);
    this.#lookups?.push({ kind: 'file', path, refs: ref ? [ref] : [] });
    return ref ?? undefined;
  }

  /** A file, or else what the path matches as a glob. */
  matches(path: Located<string>, isOptional: boolean, report: Report): SourceRef[] {
    const refs = this.#matches(path, isOptional, report);
    this.#lookups?.push({ kind: 'matches', path, refs });
    return refs;
  }

  #matches(path: Located<string>, isOptional: boolean, report: Report): SourceRef[] {
    const ref = this.#find(path, report);
    if (ref !== undefined) return ref ? [ref] : [];
    const key = `${path.at.start} ${path.value}`;
    const refs = isGlob(path.value) ? once(this.#globs, key, report, (record) => this.tree.glob(path, record)) : [];
    if (!refs.length && !isOptional && !this.#globs.get(key)?.problems.length) {
      this.#reportMissing(path, 'create it, correct the path, or allow it to be absent with `optional: true`', report);
    }
    return refs;
  }

  #read(ref: SourceRef, at: Span, report: Report): SourceFile | undefined {
    return once(this.#texts, ref.path, report, (record) => {
      if (this.#texts.size >= MAX_SOURCE_FILES) throw tooManyFiles(at);
      const bytes = this.#files.read(ref.realPath);
      if (!bytes) record({ code: 'fragment-missing', at, message: `${ref.path} went away while it was being read` });
      return bytes && decodeSource(ref.path, bytes, record);
    });
  }

  text(ref: SourceRef, at: Span, report: Report): SourceFile | undefined {
    const source = this.#read(ref, at, report);
    this.#lookups?.push({ kind: 'text', ref, at, text: source?.text });
    return source;
  }

  #parse(ref: SourceRef, source: SourceFile | undefined): Fragment | undefined {
    if (!source) return undefined;
    const fragment = this.#memo.held(
      'fragment',
      ref.path,
      () => parseFragment(source, this.#memo),
      (earlier) => earlier.source.text === source.text,
    );
    this.fragments.set(ref.path, { ref, fragment });
    return fragment;
  }

  fragment(ref: SourceRef, at: Span, report: Report): Fragment | undefined {
    const fragment = this.fragments.get(ref.path)?.fragment ?? this.#parse(ref, this.#read(ref, at, report));
    this.#lookups?.push({ kind: 'fragment', ref, at, fragment });
    return fragment;
  }
}
