// Actions that mend a problem in another file: by declaring a name in the manifest, or by creating a fragment.
import { resolve } from 'node:path';
import type { WorkspaceEdit } from 'vscode-languageserver';
import { isGlob } from '../base/files/glob.js';
import { isInside, relativePath } from '../base/files/paths.js';
import { covers } from '../base/source-file.js';
import { editsToReach } from '../base/text-edit.js';
import { FRAGMENT_EXTENSION } from '../compiler/index.js';
import { allNodesOf, exprsOf, type Fragment, nodesOf } from '../compiler/model.js';
import { callableOf, childrenOf, includedName, type Syntax } from '../compiler/syntax.js';
import { withEntries, withItemsFirst } from '../import/place/manifest-text.js';
import type { Placed } from './diagnostics.js';
import { isManifestOf } from './names/find.js';
import { offsetAt, rangeOfLocation, rangeOfSpan } from './positions.js';
import type { ProjectView } from './workspace/project-view.js';
import type { Session } from './workspace/session.js';

export type TitledEdit = readonly [title: string, edit: WorkspaceEdit];

const UNKNOWN_NAMES = ['flag-unknown', 'placeholder-unknown', 'placeholder-undeclared'];

/** The smallest part of an expression that holds an offset, and those around it. */
function syntaxAt(fragment: Fragment | undefined, offset: number): Syntax[] {
  const found: Syntax[] = [];
  let candidates = fragment ? allNodesOf(fragment.tree).flatMap(exprsOf) : [];
  for (
    let inner = candidates.find(({ at }) => covers([at], offset));
    inner;
    inner = candidates.find(({ at }) => covers([at], offset))
  ) {
    found.unshift(inner);
    candidates = [...childrenOf(inner)];
  }
  return found;
}

/** The manifest's new text for each way to declare what the diagnostic names. */
function declarationsFor(
  { diagnostic, realPath }: Placed,
  typed: string,
  offset: number,
  view: ProjectView,
): [string, string][] {
  const manifest = view.manifest.source.text;
  const fragment = view.texts.get(realPath)?.fragment;
  const [syntax] = syntaxAt(fragment, offset);
  if (diagnostic.code === 'tag-invalid' && syntax?.type === 'applied' && syntax.op === `|${typed}`) {
    const isOwn = !callableOf(syntax.op)?.signature && syntax.args.length + syntax.named.length === 1;
    return isOwn
      ? [[`Declare ${typed} as your application's own filter`, withItemsFirst(manifest, 'filters', [typed])]]
      : [];
  }
  const name = UNKNOWN_NAMES.includes(diagnostic.code)
    ? /^(?:\{\{|<<|\$[<{])?\s*([A-Za-z_]\w*)\s*[}>]*$/.exec(typed)?.[1]
    : undefined;
  if (!name) return [];
  const under = (key: string, entry: unknown): string => withEntries(manifest, key, new Map([[name, entry]]), '');
  const asFlag: [string, string] = [`Declare ${name} as a flag`, under('flags', false)];
  // Outside an expression, a bare name stands in a `when`.
  if (!syntax && typed === name) return [asFlag];
  return [
    [`Declare ${name} as a placeholder`, under('placeholders', syntax ? { type: 'any' } : {})],
    [`Declare ${name} as a var`, under('vars', '')],
    ...(syntax ? [asFlag] : []),
  ];
}

/** The real path for the fragment that an include or the manifest names. */
function missingFile({ realPath }: Placed, typed: string, offset: number, view: ProjectView): string | undefined {
  const file = view.texts.get(realPath);
  const include = file && nodesOf(file.fragment.tree, 'include').find((node) => covers([node], offset));
  const name = include
    ? includedName(file.ref.name, include)
    : isManifestOf(view, realPath) && typed.replace(/^["']|["']$/g, '');
  const layer = view.layers.findLast(({ packageName }) => !packageName)?.realPath;
  const path = name && layer && !isGlob(name) && FRAGMENT_EXTENSION.test(name) ? resolve(layer, name) : undefined;
  return path && layer && isInside(layer, path) ? path : undefined;
}

export function editsElsewhere(placed: Placed, session: Session, canCreateFiles: boolean): TitledEdit[] {
  const { diagnostic, realPath, view } = placed;
  const text = session.texts.get(realPath);
  if (!view || text === undefined) return [];
  const { start, end } = rangeOfLocation(diagnostic);
  const offset = offsetAt(text, start);
  const typed = text.slice(offset, offsetAt(text, end));
  if (diagnostic.code === 'fragment-missing') {
    const path = canCreateFiles ? missingFile(placed, typed, offset, view) : undefined;
    if (!path) return [];
    const create = { kind: 'create', uri: session.uris.uriOf(path), options: { ignoreIfExists: true } } as const;
    return [[`Create ${relativePath(view.files.host.folder, path)}`, { documentChanges: [create] }]];
  }
  const { source } = view.manifest;
  const uri = session.uris.uriOf(view.realPathOf(source));
  return declarationsFor(placed, typed, offset, view).map(([title, manifest]) => {
    const edits = editsToReach(source, manifest).map(({ at, text: newText }) => ({ range: rangeOfSpan(at), newText }));
    return [title, { changes: { [uri]: edits } }];
  });
}
