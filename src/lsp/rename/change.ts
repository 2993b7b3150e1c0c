import { basename, dirname } from 'node:path';
import { applyTextEdits } from '../../base/apply-edits.js';
import { errorsIn } from '../../base/diagnostic.js';
import { FileSystem } from '../../base/files/file-system.js';
import type { Host } from '../../base/files/host.js';
import type { TextEdit } from '../../base/text-edit.js';
import { listOf } from '../../base/wording.js';
import { type BuiltAgent, textsOf } from '../../compiler/model.js';
import { overlay } from '../../import/prove/overlay.js';
import type { Mention } from '../names/mention.js';
import { ProjectView } from '../workspace/project-view.js';
import type { Session } from '../workspace/session.js';

/** Text edits by real path, and then files that move. */
export class Change {
  readonly edits = new Map<string, TextEdit[]>();
  readonly moves: ReadonlyMap<string, string>;

  constructor(moves: ReadonlyMap<string, string> = new Map()) {
    this.moves = moves;
  }

  replace({ at, isPlainYaml }: Pick<Mention, 'at' | 'isPlainYaml'>, text: string, view: ProjectView): void {
    const realPath = view.realPathOf(at.source);
    const edits = this.edits.get(realPath) ?? [];
    const needsQuotes = isPlainYaml && /^[^\p{L}\p{N}_.]|[,:#[\]{}]/u.test(text);
    if (!edits.some((edit) => edit.at.start === at.start))
      this.edits.set(realPath, [...edits, { at, text: needsQuotes ? JSON.stringify(text) : text }]);
  }

  /** The files as they would be afterwards. */
  over(host: Host): Host {
    const texts = new Map<string, Uint8Array>();
    for (const path of new Set([...this.edits.keys(), ...this.moves.keys()])) {
      const bytes = applyTextEdits(host.read(path) ?? new Uint8Array(), this.edits.get(path) ?? []);
      texts.set(this.moves.get(path) ?? path, bytes);
    }
    const list: Host['list'] = (folder) => {
      const listing = host.list(folder);
      const gone = [...this.moves.keys()].filter((path) => dirname(path) === folder).map((path) => basename(path));
      return listing && gone.length ? new Map([...listing].filter(([name]) => !gone.includes(name))) : listing;
    };
    return overlay({ ...host, list }, texts);
  }
}

/** All of an agent's text in every case, without the names that only a run-time value will replace. */
function wordsOf(built: BuiltAgent): string {
  const segments = textsOf(built).flatMap((text) => text.segments);
  return segments.map(({ kind, text }) => (['placeholder', 'expression', 'tag'].includes(kind) ? '\0' : text)).join('');
}

/** Compiles the projects as they would be, and says what the change would break. A rename should break nothing. */
export function harmOf(
  change: Change,
  { projects, hostOver }: Session,
  otherHarm?: (before: ProjectView, after: ProjectView) => string | undefined,
): string | undefined {
  const touched = [...change.edits.keys(), ...change.moves.keys()];
  for (const project of projects) {
    const { view, diagnostics } = project;
    if (!view || !touched.some((path) => view.files.inputs.has(path))) continue;
    const files = new FileSystem(change.over(hostOver(project.disk)));
    const after = project.compile(files);
    const oldErrors = errorsIn(diagnostics);
    const newErrors = errorsIn(after.problems.diagnostics());
    const added = newErrors.find(({ message }) => !oldErrors.some((old) => old.message === message));
    if (added && newErrors.length > oldErrors.length) return `${added.file}:${added.line}: ${added.message}`;
    const before = new Map(view.agents.map((agent) => [agent.name, wordsOf(agent)]));
    const changed = after.agents.filter((agent) => wordsOf(agent) !== before.get(agent.name)).map(({ name }) => name);
    if (changed.length && !oldErrors.length) return `the prompt of ${listOf(changed)} would change`;
    const other = after.project && otherHarm?.(view, new ProjectView(after, after.project, files));
    if (other) return other;
  }
  return undefined;
}
