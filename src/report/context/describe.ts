import { withEdits } from '../../base/source-file.js';
import type { RuntimeName } from '../../compiler/model.js';
import type { Runtime } from '../../loading/runtime.js';
import type { Kind, Loaded, Session, When } from '../../loading/session.js';
import { totalOf } from '../../loading/survey.js';
import type { CountTokens } from '../../runtime/estimate-tokens.js';

export interface ContextFile {
  /** From the repository's top. */
  readonly path: string;
  readonly kind: Kind;
  readonly when: When;
  readonly reason: string;
  /** Of what the model gets, which for a listed file is its line in the list. */
  readonly tokens: number;
  /** What a limit takes from its end. */
  readonly cut?: { readonly bytes: number; readonly lines: number; readonly reason: string };
  /** What is in doubt about its rule of loading. */
  readonly unsure?: string;
}

export interface FileChange extends ContextFile {
  readonly status: 'added' | 'changed' | 'removed';
  readonly previousTokens: number;
  /** Present if it loaded for another reason before. */
  readonly previousReason?: string;
}

/** The tokens at start in a folder. */
export interface FolderChange {
  readonly path: string;
  readonly tokens: number;
  readonly previousTokens: number;
}

export interface RuntimeContext {
  readonly name: RuntimeName;
  /** Of the files that are not merely listed. */
  readonly tokens: number;
  readonly files: readonly ContextFile[];
  /** The files that it comes upon and never loads, such as one that another hides. */
  readonly skipped: readonly { readonly path: string; readonly reason: string }[];
  /** What else goes wrong, such as a cycle of imports. */
  readonly notes: readonly string[];
  /** With `why`. */
  readonly why?: { readonly path: string; readonly loads: boolean; readonly reason: string };
  /** With `print`. */
  readonly text?: string;
  /** These three come with `base`. The last two cover every folder. */
  readonly previousTokens?: number;
  readonly changes?: readonly FileChange[];
  readonly folders?: readonly FolderChange[];
}

export function describeFile({ file, kind, when, reason, text, cut, unsure }: Loaded, count: CountTokens): ContextFile {
  return { path: file.path, kind, when, reason, tokens: count(text), ...(cut && { cut }), ...(unsure && { unsure }) };
}

export function describeSession({ name }: Runtime, session: Session, count: CountTokens): RuntimeContext {
  const { loaded, skipped, faults } = session;
  const paths = new Set(loaded.flatMap(({ file }) => [file.path, file.realPath]));
  const listedLast = loaded.toSorted((a, b) => Number(a.when === 'listed') - Number(b.when === 'listed'));
  return {
    name,
    tokens: totalOf(loaded, count),
    files: listedLast.map((entry) => describeFile(entry, count)),
    skipped: [...skipped].filter(([path]) => !paths.has(path)).map(([path, reason]) => ({ path, reason })),
    notes: [
      ...new Set(faults.filter(({ kind }) => kind === 'import' || kind === 'cycle').map(({ message }) => message)),
    ],
  };
}

/** Each file's text under its path. An import that the runtime puts in its place stands there. */
export function textOfSession({ loaded }: Session): string {
  const waiting = loaded.filter(({ when }) => when !== 'listed').reverse();
  const textOf = ({ file, text }: Loaded): string => {
    const imports: { start: number; end: number; text: string }[] = [];
    for (let next = waiting.at(-1); next?.importer?.file === file; next = waiting.at(-1)) {
      const { end, isInPlace } = next.importer;
      if (!isInPlace) break;
      waiting.pop();
      imports.push({ start: end, end, text: `\n${textOf(next)}` });
    }
    return `<!-- ${file.path} -->\n${withEdits(text, imports).replace(/\n?$/, '\n')}`;
  };
  const texts: string[] = [];
  for (let entry = waiting.pop(); entry; entry = waiting.pop()) texts.push(textOf(entry));
  return texts.join('\n');
}
