import type { Cursor } from '../positions.js';
import type { ProjectView } from '../workspace/project-view.js';
import type { Session } from '../workspace/session.js';
import { isSameName, type Mention } from './mention.js';
import { NameIndex } from './name-index.js';

export interface Found {
  readonly view: ProjectView;
  readonly mention: Mention;
}

export function isManifestOf(view: ProjectView, realPath: string): boolean {
  return view.realPathOf(view.manifest.source) === realPath;
}

/** The projects of which a file is the manifest or a source. */
export function viewsOf(realPath: string, { projects }: Session): ProjectView[] {
  return projects.flatMap(({ view }) =>
    view && (view.files.inputs.has(realPath) || view.isSource(realPath)) ? view : [],
  );
}

export function mentionsAt(cursor: Cursor, session: Session): Found[] {
  return viewsOf(cursor.realPath, session).flatMap((view) =>
    NameIndex.of(view)
      .at(cursor)
      .map((mention) => ({ view, mention })),
  );
}

/** Every mention of a name. Projects that share a file which mentions it share the name, so they count too. */
export function allMentionsOf({ view: first, mention: name }: Found, session: Session): Found[] {
  const views = new Set([first]);
  const found: Found[] = [];
  for (const view of views) {
    const mentions = NameIndex.of(view).mentionsOf(name);
    for (const mention of mentions) found.push({ view, mention });
    const files = name.kind === 'file' ? [name.name] : mentions.map(({ at }) => view.realPathOf(at.source));
    for (const realPath of session.projects.length > 1 ? new Set(files) : []) {
      const mentionsIt = (other: ProjectView): boolean =>
        name.kind === 'file' ||
        NameIndex.of(other)
          .inFile(realPath)
          .some((each) => isSameName(each, name));
      for (const other of viewsOf(realPath, session)) if (!views.has(other) && mentionsIt(other)) views.add(other);
    }
  }
  return found;
}
