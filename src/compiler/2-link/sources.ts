import { posix } from 'node:path';
import { Refusal, type Report } from '../../base/diagnostic.js';
import { isGlob } from '../../base/files/glob.js';
import { MAX_SOURCE_FILES } from '../../base/limits.js';
import { type Located, type SourceFile, type Span, textOf } from '../../base/source-file.js';
import { certainMatch, nearest, rename } from '../../base/suggest.js';
import type { TextEdit } from '../../base/text-edit.js';
import { formatNumber } from '../../base/wording.js';
import { type CompileQuery, type CompileRun, IS_FORMER_OUTPUT, trackedFiles } from '../1-parse/inputs.js';
import { asTemplate, FRAGMENT_FILE, SOURCE_TEXT } from '../1-parse/parse-files.js';
import type { Fragment, SourceRef } from '../model/fragment.js';
import type { Manifest } from '../model/manifest.js';
import { outDirOf } from './destinations.js';
import { MANIFEST } from './in-place/mirrors.js';
import { LAYERS } from './layers.js';
import { LAYOUTS } from './layouts.js';
import {
  FRAGMENT_EXTENSION,
  leadsOutside,
  type Matches,
  normalizeName,
  OUTSIDE,
  passedOverHelp,
  SourceTree,
} from './source-tree.js';

function treeIn(run: CompileRun): SourceTree {
  const manifest = run.ask(MANIFEST, '');
  return new SourceTree(manifest ? run.ask(LAYERS, manifest).layers : [], trackedFiles(run));
}

function generatedTest(run: CompileRun): (realPath: string) => boolean {
  const manifest = run.ask(MANIFEST, '');
  const outDir = manifest && trackedFiles(run).writablePath(outDirOf(manifest));
  const outputs = manifest && run.ask(LAYOUTS, manifest).realPaths;
  return (path) => path === outDir || outputs?.has(path) === true || run.ask(IS_FORMER_OUTPUT, path);
}

const hasSameJson = (old: unknown, now: unknown): boolean => JSON.stringify(old) === JSON.stringify(now);

const FOUND: CompileQuery<string, ReturnType<SourceTree['find']>> = {
  compute: (name, run) => treeIn(run).find(name),
  isSame: hasSameJson,
};

const MATCHES: CompileQuery<string, Matches> = {
  compute: (glob, run) => treeIn(run).glob(glob, generatedTest(run)),
  isSame: hasSameJson,
};

/** Every build asks for this and no output comes of it, so it does not wait for git. */
const ALL_FROM_LAYER: CompileQuery<number, Matches> = {
  compute: (firstLayer, run) => treeIn(run).glob('**', generatedTest(run), { firstLayer, takesIgnored: true }),
  isSame: hasSameJson,
};

/** The path stands in an include or in the manifest. */
function pathFix(path: Located<string>, meant: string): TextEdit[] | undefined {
  if (!textOf(path.at).startsWith('{file:')) return rename(path, meant);
  return /[{}"]/.test(meant) ? undefined : [{ at: path.at, text: `{file:${meant}}` }];
}

/** Finds, reads and parses source files, and says what is wrong at the place that names them. */
export class Sources {
  readonly #run: CompileRun;
  readonly #manifest: Manifest;
  readonly #outputs: ReadonlySet<string>;

  constructor(run: CompileRun, manifest: Manifest) {
    this.#run = run;
    this.#manifest = manifest;
    this.#outputs = run.ask(LAYOUTS, manifest).realPaths;
  }

  /** Every fragment in the layers from this index on, or none if there are too many to be of use. */
  all(firstLayer = 0): readonly SourceRef[] {
    const { refs, isOverLimit } = this.#run.ask(ALL_FROM_LAYER, firstLayer);
    return isOverLimit ? [] : refs;
  }

  /** Null means that it was refused, and reported. */
  #find({ value, at }: Located<string>, report: Report): SourceRef | undefined | null {
    const ref = this.#run.ask(FOUND, value);
    if (ref === OUTSIDE) report(leadsOutside(value, at));
    else if (ref && this.#outputs.has(ref.realPath)) {
      const message = `${ref.path} is an output, so it cannot be an input`;
      report({ code: 'output-conflict', at, message, help: 'keep the text in a fragment of its own' });
    } else return ref;
    return null;
  }

  #reportMissing({ value, at }: Located<string>, otherwise: string, report: Report, from?: string): void {
    const { layers, isComplete } = this.#run.ask(LAYERS, this.#manifest);
    if (!isComplete) return;
    const name = normalizeName(value);
    const allNames = this.all().map((ref) => ref.name);
    const { base } = posix.parse(name);
    const namesakes = allNames.filter((other) => posix.basename(other) === base || other === `${name}.md`);
    const meant = nearest(name, allNames) ?? namesakes[0];
    const slip = certainMatch(name, allNames);
    const certain = new Set([slip ?? [], namesakes].flat());
    const written = meant && !isGlob(name) ? posix.relative(`/${from ?? ''}`, `/${meant}`) : undefined;
    const folders = layers.map(({ path }) => `${path || '.'}/`).join(' or ');
    const hint = `did you mean \`${written}\`?`;
    let help = written ? hint : otherwise;
    if (name.startsWith('!')) help = 'to leave files out, list them under `omit`';
    else if (isGlob(name) && /\.\w+$/.test(name) && !FRAGMENT_EXTENSION.test(name))
      help = 'a glob takes only .md, .mdc, .txt, .xml and Jinja files; name any other outright';
    else if (treeIn(this.#run).isFolder(name))
      help = `that is a folder; ${from === undefined ? `for the files in it, write \`${posix.join(name, '*.md')}\`` : 'name one file'}`;
    const message = isGlob(name)
      ? `\`${value}\` matches no fragment in ${folders}`
      : `there is no file \`${name}\` in ${folders}`;
    // If the folder is there as written, then a file in another folder is another file, and is only suggested.
    const folder = posix.dirname(name);
    const isSlip =
      meant && (posix.dirname(meant) === folder || (slip === meant && !treeIn(this.#run).isFolder(folder)));
    const isCertain = isSlip && written && help === hint && certain.size === 1 && certain.has(meant);
    report({
      code: 'fragment-missing',
      at,
      message,
      help,
      fix: isCertain ? pathFix({ value, at }, written) : undefined,
    });
  }

  /** One file. `from` is the folder that a suggestion should be relative to. */
  file(path: Located<string>, report: Report, from = '.'): SourceRef | undefined {
    const ref = this.#find(path, report);
    if (ref === undefined) this.#reportMissing(path, 'create it, or correct the path', report, from);
    return ref ?? undefined;
  }

  /** One file, if it is there. */
  optionalFile(path: Located<string>, report: Report): SourceRef | undefined {
    return this.#find(path, report) ?? undefined;
  }

  /** A file, or else what the path matches as a glob. */
  matches(path: Located<string>, isOptional: boolean, report: Report): readonly SourceRef[] {
    const ref = this.#find(path, report);
    if (ref !== undefined) return ref ? [ref] : [];
    const { value, at } = path;
    const found = isGlob(value) ? this.#run.ask(MATCHES, value) : undefined;
    if (found?.isOverLimit) throw tooManyFiles(at);
    for (const problem of found?.problems ?? []) report({ ...problem, at });
    if (found?.refs.length || found?.problems.length || isOptional) return found?.refs ?? [];
    const advice = 'create it, correct the path, or allow it to be absent with `optional: true`';
    this.#reportMissing(path, found?.ignored[0] ? passedOverHelp(found.ignored[0]) : advice, report);
    return [];
  }

  #read<Value>(query: CompileQuery<string, Value | null>, ref: SourceRef, at: Span, report: Report): Value | undefined {
    const value = this.#run.ask(query, ref.key, report);
    // The manifest is an input too.
    if (this.#run.context.files.inputs.size > MAX_SOURCE_FILES + 1) throw tooManyFiles(at);
    if (value === null)
      report({ code: 'fragment-missing', at, message: `${ref.path} went away while it was being read` });
    return value ?? undefined;
  }

  text(ref: SourceRef, at: Span, report: Report): SourceFile | undefined {
    return this.#read(SOURCE_TEXT, ref, at, report);
  }

  fragment(ref: SourceRef, at: Span, report: Report, isTemplate = false): Fragment | undefined {
    return this.#read(FRAGMENT_FILE, isTemplate ? { ...ref, key: asTemplate(ref) } : ref, at, report)?.fragment;
  }
}

function tooManyFiles(at: Span): Refusal {
  const message = `there are over ${formatNumber(MAX_SOURCE_FILES)} source files`;
  return new Refusal({
    code: 'limit-exceeded',
    at,
    message,
    help: 'point `sources` and its globs at the fragments alone',
  });
}
