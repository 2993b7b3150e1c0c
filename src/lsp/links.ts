// The links, imports and paths in an agent file that no manifest builds.
import { join } from 'node:path';
import type { DocumentLink, Location } from 'vscode-languageserver';
import { FileSystem } from '../base/files/file-system.js';
import { relativePath } from '../base/files/paths.js';
import type { Range } from '../base/source-file.js';
import { diskHost } from '../io/disk-host.js';
import { chainTo, follow, parentOf } from '../loading/paths.js';
import { Repository } from '../loading/repository.js';
import { type Cursor, FILE_START, rangeOfSpan } from './positions.js';
import type { Session } from './workspace/session.js';

/** A link's destination, an import, or what a code span holds. */
const PATH =
  /(?<=\]\((?:mdc:)?|^\[[^\]\n]{1,200}\]: )(?!mdc:)(?:[^\s()#]|\([^\s()]*\))+|(?<=(?<!\w)@)[\w./-]*\w|(?<=`)[^\s`]+(?=`)/gm;

function decoded(path: string): string {
  return path.replace(/(?:%[0-7][\da-f])+/gi, decodeURIComponent);
}

/** Those that lead to a file, from the text's own folder or from one above it. */
function linksOf(realPath: string, { loneFiles, texts, uris }: Session): (Range & { readonly uri: string })[] {
  const folder = loneFiles.resultFor(realPath)?.folder;
  const text = texts.get(realPath);
  if (folder === undefined || text === undefined) return [];
  const repository = new Repository(new FileSystem(diskHost(folder)));
  const bases = chainTo(parentOf(relativePath(folder, realPath))).reverse();
  return [...text.matchAll(PATH)].flatMap(({ 0: written, index: start }) => {
    const isFromTop = written.startsWith('/') || text.startsWith('mdc:', start - 'mdc:'.length);
    const paths = (isFromTop ? [''] : bases).flatMap((base) => follow(base, decoded(written)) ?? []);
    const path = paths.find((each) => repository.find(each) === 'file');
    return path ? { start, end: start + written.length, uri: uris.uriOf(join(folder, path)) } : [];
  });
}

export function linkedFileAt({ realPath, offset }: Cursor, session: Session): Location[] {
  return linksOf(realPath, session).flatMap(({ start, end, uri }) =>
    start <= offset && offset <= end ? { uri, range: FILE_START } : [],
  );
}

export function documentLinksIn(realPath: string, session: Session): DocumentLink[] {
  const source = { path: realPath, text: session.texts.get(realPath) ?? '' };
  return linksOf(realPath, session).map(({ uri, ...range }) => ({
    range: rangeOfSpan({ source, ...range }),
    target: uri,
  }));
}
