import { posix } from 'node:path';
import { groupBy } from '../base/collections.js';
import { relativePath } from '../base/files/paths.js';
import type { Span } from '../base/source-file.js';
import { type BuiltAgent, mappedText, type Rule, type Segment, SourceMap } from '../compiler/model.js';
import { parentOf } from '../loading/paths.js';
import { Repository } from '../loading/repository.js';
import { codex } from '../loading/runtimes/codex.js';
import { Session } from '../loading/session.js';

const rules = (name: string): string =>
  Array.from({ length: 700 }, (_, index) => `Keep ${name} rule ${index} at all times.\n`).join('');
const withSecondFile = (path: string): string => `targets: { agents-md: { path: [${path}, web/AGENTS.md] } }`;

export interface InstructionFile {
  readonly realPath: string;
  readonly at: Span;
  readonly segments: readonly Segment[];
  readonly setsLimit: boolean;
}

/** Only its text and its origin, since a note must be plain data. */
function plainSegment({ kind, text, origin }: Segment): Segment {
  if (!origin) return { kind: 'separator', text };
  return { kind: kind === 'text' ? kind : 'generated', text, origin };
}

function instructionFilesOf({ outputs, layout }: BuiltAgent): InstructionFile[] {
  const setsLimit = layout.targets.some(({ options }) => options.get('maxBytes'));
  return outputs
    .filter(({ path }) => codex.instructionFiles.includes(posix.basename(path)))
    .map(({ realPath, at, segments }) => ({ realPath, at, segments: segments.map(plainSegment), setsLimit }));
}

export const contextCut: Rule<'context-cut', InstructionFile> = {
  code: 'context-cut',
  severity: 'warning',
  summary: 'Instruction files that load together are over a limit, so the runtime drops the end of one.',
  reason:
    'Codex reads 32,768 bytes in all from the top of the repository down to where it starts, and gives no sign of a ' +
    'cut. A build adds up the files on the way to each AGENTS.md that it writes, unless a target sets `maxBytes`. ' +
    '`lint` checks every folder, and Kimi CLI too.',
  bad: [{ text: rules('team'), agent: withSecondFile('AGENTS.md') }],
  good: [{ text: rules('team'), agent: withSecondFile('api/AGENTS.md') }],
  notesOn: instructionFilesOf,
  checkProject({ project: { files } }, report, outputs) {
    if (!outputs.length || outputs.some(({ setsLimit }) => setsLimit)) return;
    // Several agents may each have a block in one file.
    const byPath = groupBy(outputs, ({ realPath }) => relativePath(files.host.root, realPath));
    const segmentsOf = (path: string): Segment[] => byPath.get(path)?.flatMap(({ segments }) => segments) ?? [];
    const written = [...byPath].map(([path, [first]]) => [first.realPath, mappedText(segmentsOf(path)).text] as const);
    const repository = new Repository(files, written);
    const reported = new Set<string>();
    for (const [path, [output]] of byPath) {
      const session = new Session(repository, parentOf(path));
      codex.load(session);
      // A file that is too large by itself is an error of its target.
      if (session.loaded.length < 2 && !session.skipped.size) continue;
      for (const { kind, at, message, help } of session.faults) {
        if (kind !== 'cut' || typeof at === 'string' || reported.has(at.source.path)) continue;
        reported.add(at.source.path);
        const [segment] = new SourceMap(segmentsOf(at.source.path)).slice(at.start, at.end + 1);
        report({ at: segment?.origin ?? output.at, message: message.replace('this file', at.source.path), help });
      }
    }
  },
};
