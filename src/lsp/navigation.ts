import { diffLines } from 'diff';
import type { Location } from 'vscode-languageserver';
import type { Span } from '../base/source-file.js';
import { type Segment, SourceMap } from '../compiler/model.js';
import { sectionKey } from '../compiler/syntax.js';
import { linkedFileAt } from './links.js';
import { allMentionsOf, type Found, mentionsAt, viewsOf } from './names/find.js';
import { NameIndex } from './names/name-index.js';
import { type Cursor, FILE_START, locationOf, withoutRepeats } from './positions.js';
import type { Session } from './workspace/session.js';

/** The file may be stale, edited by hand, or hold the output only as a block, so its lines are matched up first. */
function offsetInOutput({ source, offset }: Cursor, content: string): number | undefined {
  let [inFile, inOutput] = [0, 0];
  for (const { value, added, removed } of diffLines(source.text, content)) {
    if (!added && offset < inFile + value.length) return removed ? undefined : inOutput + offset - inFile;
    if (!added) inFile += value.length;
    if (!removed) inOutput += value.length;
  }
  return undefined;
}

/** Where one would edit a segment's text. */
function sourceOf(segment: Segment | undefined): Span | undefined {
  if (segment?.kind === 'escape') return sourceOf(segment.replaced[0]) ?? segment.origin;
  return segment?.kind === 'var' ? segment.definedAt : segment?.origin;
}

function sourcesOfGenerated(cursor: Cursor, { projects, uris }: Session): Location[] {
  return projects.flatMap(({ view }) =>
    (view?.outputsAt(cursor.realPath) ?? []).flatMap(({ agent, output }) => {
      const offset = offsetInOutput(cursor, output.content);
      if (!view || offset === undefined) return [];
      const map = new SourceMap(output.segments);
      // At the end of a fragment's last line, the cursor stands before a separator.
      const span =
        sourceOf(map.slice(offset, offset + 1)[0]) ?? sourceOf(map.slice(Math.max(0, offset - 1), offset)[0]);
      return locationOf(span?.source.path ? span : agent.agent.at, view, uris);
    }),
  );
}

function declarationsOf({ view, mention }: Found, { uris }: Session): Location[] {
  const startOf = (realPath: string): Location => ({ uri: uris.uriOf(realPath), range: FILE_START });
  if (mention.kind === 'file') return [startOf(mention.name)];
  if (mention.kind === 'section') {
    const listed = view.agents.flatMap(({ linked }) => linked.list);
    return listed.filter(({ section }) => sectionKey(section) === mention.name).map(({ ref }) => startOf(ref.realPath));
  }
  return NameIndex.of(view)
    .mentionsOf(mention)
    .filter(({ isDeclaration }) => isDeclaration)
    .map(({ at }) => locationOf(at, view, uris));
}

export function definitionsAt(cursor: Cursor, session: Session): Location[] {
  return withoutRepeats([
    ...mentionsAt(cursor, session).flatMap((found) => declarationsOf(found, session)),
    ...sourcesOfGenerated(cursor, session),
    ...linkedFileAt(cursor, session),
  ]);
}

/** Away from any name in a fragment, these are the places that list or include the fragment. */
export function referencesAt(cursor: Cursor, includesDeclarations: boolean, session: Session): Location[] {
  const { realPath, source } = cursor;
  const named = mentionsAt(cursor, session);
  const file = { kind: 'file', name: realPath, at: { source, start: 0, end: 0 } } as const;
  const wanted = named.length ? named : viewsOf(realPath, session).map((view) => ({ view, mention: file }));
  return withoutRepeats(
    wanted
      .flatMap((found) => allMentionsOf(found, session))
      .filter(({ mention }) => includesDeclarations || !mention.isDeclaration)
      .map(({ view, mention }) => locationOf(mention.at, view, session.uris)),
  );
}
