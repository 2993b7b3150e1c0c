import { posix } from 'node:path';
import { groupBy } from '../base/collections.js';
import { relativePath } from '../base/files/paths.js';
import { type Rule, SourceMap } from '../compiler/index.js';
import { parentOf } from '../loading/paths.js';
import { Repository } from '../loading/repository.js';
import { codex } from '../loading/runtimes/codex.js';
import { Session } from '../loading/session.js';

const rules = (name: string): string =>
  Array.from({ length: 700 }, (_, index) => `Keep ${name} rule ${index} at all times.\n`).join('');
const withSecondFile = (path: string): string => `targets: { agents-md: { path: [${path}, web/AGENTS.md] } }`;

export const contextCut: Rule<'context-cut'> = {
  code: 'context-cut',
  severity: 'warning',
  summary: 'Instruction files that load together are over a limit, so the runtime drops the end of one.',
  reason:
    'Codex reads 32,768 bytes in all from the top of the repository down to where it starts, and gives no sign of a ' +
    'cut. A build adds up the files on the way to each AGENTS.md that it writes, unless a target sets `maxBytes`. ' +
    '`lint` checks every folder, and Kimi CLI too.',
  bad: [{ text: rules('team'), agent: withSecondFile('AGENTS.md') }],
  good: [{ text: rules('team'), agent: withSecondFile('api/AGENTS.md') }],
  checkProject({ agents, project: { files } }, report) {
    const outputs = agents.flatMap((agent) => agent.outputs);
    const own = outputs.filter(({ path }) => codex.instructionFiles.includes(posix.basename(path)));
    const setsLimit = agents.some(({ layout }) => layout.targets.some(({ options }) => options.get('maxBytes')));
    if (!own.length || setsLimit) return;
    const byPath = new Map(own.map((output) => [relativePath(files.host.root, output.realPath), output]));
    // Several agents may each have a block in one file.
    const written = [...groupBy(outputs, ({ realPath }) => realPath)].map(
      ([realPath, parts]) => [realPath, parts.map(({ content }) => content).join('')] as const,
    );
    const repository = new Repository(files, written);
    const reported = new Set<string>();
    for (const [path, output] of byPath) {
      const session = new Session(repository, parentOf(path));
      codex.load(session);
      // A file that is too large by itself is an error of its target.
      if (session.loaded.length < 2 && !session.skipped.size) continue;
      for (const { kind, at, message, help } of session.faults) {
        if (kind !== 'cut' || typeof at === 'string' || reported.has(at.source.path)) continue;
        reported.add(at.source.path);
        const [segment] = new SourceMap(byPath.get(at.source.path)?.segments ?? []).slice(at.start, at.end + 1);
        report({ at: segment?.origin ?? output.at, message: message.replace('this file', at.source.path), help });
      }
    }
  },
};
