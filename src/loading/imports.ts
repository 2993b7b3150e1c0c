// Follows `@path` imports. Each runtime says what an import looks like, and how far it follows them.

import { posix } from 'node:path';
import { remembered } from '../base/collections.js';
import { positionAt, type Range } from '../base/source-file.js';
import { follow, parentOf } from './paths.js';
import type { RepoFile } from './repo-file.js';
import type { Loaded, Session } from './session.js';

/** The range is that of the path. */
export interface Import extends Range {
  /** The paths that the runtime tries, in order. */
  readonly paths: readonly string[];
  /** Why the runtime passes over it where it stands, and what to do about that. */
  readonly obstacle?: { readonly reason: string; readonly help: string } | undefined;
}

export interface ImportRules {
  readonly runtime: string;
  readonly mostHops: number;
  /** Whether the imported text goes where the import stands, and not after the importer. */
  readonly isInPlace: boolean;
  importsIn(file: RepoFile): readonly Import[];
  textOf(file: RepoFile): string;
  /** Whether a file that is imported again loads again. */
  readonly repeats?: boolean;
  /** Why the runtime leaves out a file that is there. */
  refusal?(file: RepoFile, session: Session): string | undefined;
}

/** Where files load each time that they are imported, a few small ones can make millions of copies. */
const MOST_IMPORTS = 5000;
const MEANT_AS_FILE = /^\.{1,2}\/.*\.\w+$|^[^/]+\.mdc?$|\/.*\.mdc?$/;

export function withoutPunctuation(path: string): string {
  return path.replace(/(?<![.,;:!?)\]*_"'])[.,;:!?)\]*_"']+$/, '');
}

/** Each file is searched once, however many sessions load it. */
export function oncePerFile(find: ImportRules['importsIn']): ImportRules['importsIn'] {
  const known = new WeakMap<RepoFile, readonly Import[]>();
  return (file) => remembered(known, file, () => (file.text.includes('@') ? find(file) : []));
}

/** The entries for all that `first` imports, each after its importer. */
export function importsOf(first: Loaded, rules: ImportRules, session: Session): Loaded[] {
  const { runtime, mostHops } = rules;
  const entries: Loaded[] = [];
  const met = new Set([first.file.realPath]);
  const visit = (importer: RepoFile, way: readonly string[]): void => {
    for (const { paths, start, end, obstacle } of rules.importsIn(importer).slice(0, MOST_IMPORTS)) {
      const at = { source: importer.source, start, end };
      const refuse = (path: string, reason: string, help: string): void => {
        session.skip(path, reason);
        session.faults.push({ kind: 'unloaded', at, message: `${runtime} does not import ${path}: ${reason}`, help });
      };
      const targets = paths.flatMap((path) =>
        posix.isAbsolute(path) || path.startsWith('~') ? [] : (follow(parentOf(importer.realPath), path) ?? []),
      );
      const file = targets.map((path) => session.open(path)).find(Boolean);
      const written = paths.at(-1) ?? '';
      if (!file) {
        if (obstacle || !targets.length || !MEANT_AS_FILE.test(written)) continue;
        const message = `the import of \`${written}\` leads nowhere from ${importer.realPath}`;
        session.faults.push({ kind: 'import', at, message, help: 'a path counts from the file that holds it' });
        continue;
      }
      const refusal = rules.refusal?.(file, session);
      if (refusal) session.skip(file.path, refusal);
      else if (obstacle) refuse(file.path, obstacle.reason, obstacle.help);
      else if (way.includes(file.realPath)) {
        const circle = [...way.slice(way.indexOf(file.realPath)), file.realPath].join(' → ');
        const message = `these imports form a cycle, which ends here: ${circle}`;
        session.faults.push({ kind: 'cycle', at, message, help: 'remove this import, or put it in backticks' });
      } else if (met.has(file.realPath) && !rules.repeats) continue;
      else if (way.length > mostHops)
        refuse(file.path, `it is over ${mostHops} imports deep`, `import it from ${first.file.realPath}`);
      else if (entries.length >= MOST_IMPORTS) session.skip(file.path, 'promptc follows only 5,000 imports of a file');
      else {
        met.add(file.realPath);
        const reason = `imported by ${importer.path}:${positionAt(importer.source, start).line}`;
        const place = { file: importer, start, end, isInPlace: rules.isInPlace };
        entries.push({ ...first, kind: 'instructions', file, text: rules.textOf(file), reason, importer: place });
        visit(file, [...way, file.realPath]);
      }
    }
  };
  visit(first.file, [first.file.realPath]);
  return entries;
}
