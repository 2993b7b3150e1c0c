import { existsSync } from 'node:fs';
import { dirname, resolve, sep } from 'node:path';
import { LSPErrorCodes, type Range, ResponseError, type WorkspaceEdit } from 'vscode-languageserver';
import { isInside } from '../../base/files/paths.js';
import { textOf } from '../../base/source-file.js';
import { BUILT_IN_PLACEHOLDERS, callableOf } from '../../compiler/syntax.js';
import { allMentionsOf, type Found, mentionsAt } from '../names/find.js';
import { isSameName, type Kind } from '../names/mention.js';
import { NameIndex } from '../names/name-index.js';
import { type Cursor, rangeOfSpan } from '../positions.js';
import type { ProjectView } from '../workspace/project-view.js';
import type { Session } from '../workspace/session.js';
import { Change, harmOf } from './change.js';
import { changeForMoves, entryPathOf, type Moves } from './move-files.js';

const WORD = { pattern: /^[A-Za-z_]\w*$/, rule: 'use letters, digits and `_`' };
const NAME_RULES: Partial<Record<Kind, typeof WORD>> = {
  value: WORD,
  field: WORD,
  item: WORD,
  call: WORD,
  flag: { pattern: /^[A-Za-z_][\w.-]*$/, rule: 'use letters, digits, `.`, `_` and `-`' },
};

function refusal(message: string): ResponseError<void> {
  return new ResponseError(LSPErrorCodes.RequestFailed, message);
}

function refuseIfInstalled(realPaths: Iterable<string>): void {
  const installed = [...realPaths].find((path) => path.split(sep).includes('node_modules'));
  if (installed) throw refusal(`This would change ${installed}, which belongs to an installed package.`);
}

function renamableAt(cursor: Cursor, session: Session): Found | undefined {
  const isBroken = session.projects.some(
    (project) =>
      (project.view?.files.inputs.has(cursor.realPath) || project.manifestPath === cursor.realPath) &&
      !(project.isViewCurrent && project.view?.manifest.isComplete),
  );
  if (isBroken) throw refusal("Correct the manifest's errors first, so that no use of the name is missed.");
  const found = mentionsAt(cursor, session).find(({ mention }) => mention.file || NAME_RULES[mention.kind]);
  if (!found) return undefined;
  const { kind, name, file } = found.mention;
  if (file?.isByGlob) throw refusal('This is a glob. Rename the files that it matches.');
  const isBuiltIn = kind === 'call' ? callableOf(name)?.signature : kind === 'value' && BUILT_IN_PLACEHOLDERS.has(name);
  if (isBuiltIn) throw refusal(`${textOf(found.mention.at)} is built in, so it keeps its name.`);
  if (!file && !allMentionsOf(found, session).some(({ mention }) => mention.isDeclaration))
    throw refusal(`The manifest does not declare ${name}.`);
  return found;
}

export function prepareRename(cursor: Cursor, session: Session): { range: Range; placeholder: string } | undefined {
  const at = renamableAt(cursor, session)?.mention.at;
  return at && { range: rangeOfSpan(at), placeholder: textOf(at) };
}

function workspaceEditOf({ edits }: Change, { uris }: Session): Required<Pick<WorkspaceEdit, 'changes'>> {
  const changes = [...edits].map(([realPath, inFile]) => [
    uris.uriOf(realPath),
    inFile.map(({ at, text }) => ({ range: rangeOfSpan(at), newText: text })),
  ]);
  return { changes: Object.fromEntries(changes) };
}

function renameName(found: Found, name: string, session: Session): WorkspaceEdit {
  const { kind, owner, group } = found.mention;
  const renamed = { kind, name: kind === 'call' ? `|${name}` : name, owner, group };
  const { pattern, rule } = NAME_RULES[kind] ?? WORD;
  if (!pattern.test(name)) throw refusal(`${name} is not a valid name: ${rule}.`);
  const mentions = allMentionsOf(found, session);
  // A tag reads flags and values by their names alone, so they cannot share one.
  const rivals: Kind[] = kind === 'value' || kind === 'flag' ? ['value', 'flag'] : [kind];
  const isTaken = [...new Set(mentions.map(({ view }) => view))].some((view) =>
    rivals.some((rival) =>
      NameIndex.of(view).all.some(
        (other) =>
          other.isDeclaration &&
          isSameName(other, { ...renamed, kind: rival, group: group && other.group ? group : other.group }),
      ),
    ),
  );
  if (isTaken || (!owner && BUILT_IN_PLACEHOLDERS.has(name))) throw refusal(`The name ${name} is taken.`);

  const change = new Change();
  for (const { view, mention } of mentions) change.replace(mention, name, view);
  refuseIfInstalled(change.edits.keys());
  // Text that already has the new name would be filled from now on, even in a branch that no agent takes today.
  const capturedText = (before: ProjectView, after: ProjectView): string | undefined => {
    const count = NameIndex.of(before).mentionsOf(found.mention).length;
    const isCaptured = NameIndex.of(after).mentionsOf(renamed).length > count;
    return isCaptured ? `${name} stands in the sources as plain text, which would get a meaning` : undefined;
  };
  const harm = harmOf(change, session, capturedText);
  if (harm) throw refusal(`Nothing was renamed, since it would break something: ${harm}.`);
  return workspaceEditOf(change, session);
}

function renameFile({ view, mention }: Found, path: string, session: Session): WorkspaceEdit {
  const { name: target, file } = mention;
  const from = file ? entryPathOf(file.ref, view) : target;
  const to = resolve(file?.ref.layer.realPath ?? '', dirname(file?.from ?? ''), path);
  if (existsSync(to) && session.uris.pathOf(session.uris.uriOf(to)) !== target)
    throw refusal(`${path} already exists.`);
  if (from !== target && dirname(to) !== dirname(from))
    throw refusal('This is a symbolic link, which might lead nowhere from another folder.');
  if (![view.files.host.root, ...view.layers.map(({ realPath }) => realPath)].some((home) => isInside(home, to)))
    throw refusal(`${path} is outside the project.`);
  const { change, harm } = changeForMoves(new Map([[from, to]]), session);
  refuseIfInstalled([from, ...change.edits.keys()]);
  if (harm) throw refusal(`Nothing was renamed, since it would break something: ${harm}.`);
  const edits = Object.entries(workspaceEditOf(change, session).changes).map(([uri, inFile]) => ({
    textDocument: { uri, version: null },
    edits: inFile,
  }));
  const move = { kind: 'rename', oldUri: session.uris.uriOf(from), newUri: session.uris.uriOf(to) } as const;
  return { documentChanges: [...edits, move] };
}

export function rename(
  cursor: Cursor,
  newName: string,
  session: Session,
  canMoveFiles: boolean,
): WorkspaceEdit | undefined {
  const found = renamableAt(cursor, session);
  if (!found || newName === textOf(found.mention.at)) return undefined;
  if (found.mention.file && !canMoveFiles)
    throw refusal('This editor does not let a server move files. Move the file yourself, and correct its paths.');
  return (found.mention.file ? renameFile : renameName)(found, newName, session);
}

/** The editor moves the files whatever the answer, so harm can only be told. */
export function editForMoves(moves: Moves, session: Session): { edit: WorkspaceEdit; harm: string | undefined } {
  const { change, harm } = changeForMoves(moves, session);
  return { edit: workspaceEditOf(change, session), harm };
}
