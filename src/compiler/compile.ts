import { resolve } from 'node:path';
import { decodeSource } from '../base/decode.js';
import { type Problem, Refusal, type Report } from '../base/diagnostic.js';
import type { FileSystem } from '../base/files/file-system.js';
import { isInside } from '../base/files/paths.js';
import { ProblemList } from '../base/problem-list.js';
import { readManifest } from './1-parse/manifest/read-manifest.js';
import { readDeclarations } from './2-link/declarations.js';
import { Destinations, outDirOf } from './2-link/destinations.js';
import { SourceTree } from './2-link/source-tree.js';
import { Sources } from './2-link/sources.js';
import { checkCategories, TOOLS, TOTAL } from './5-check/budgets.js';
import { checkUnused } from './5-check/unused.js';
import type { BuiltAgent, Project } from './compile-agent.js';
import type { Memo } from './memo.js';
import type { Manifest } from './model/manifest.js';
import { categoryOfFile } from './model/section-name.js';
import type { Targets } from './model/target.js';
import { compileOrReuse } from './reuse-agent.js';
import type { CountTokens, TokenizerName } from './tokens/tokenizer.js';

export interface CompileInput {
  readonly files: FileSystem;
  readonly manifestName: string;
  readonly memo: Memo;
  readonly targets: Targets;
  /** Called only when a count is not in the memo, since loading a tokenizer takes time. */
  readonly tokenizer: (name: TokenizerName) => CountTokens;
  /** Real paths of what earlier builds wrote. Globs pass over them. */
  readonly formerOutputs?: ReadonlySet<string>;
  readonly onProgress?: ((activity: string) => void) | undefined;
}

export interface Compilation {
  readonly problems: ProblemList;
  /** Absent if the manifest could not be read. */
  readonly project?: Project;
  readonly agents: readonly BuiltAgent[];
}

function unlessRefused<Value>(report: Report, work: () => Value): Value | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    report(error.problem);
    return undefined;
  }
}

function loadManifest({ files, manifestName, targets, memo }: CompileInput, report: Report): Manifest | undefined {
  const { folder, root } = files.host;
  const realPath = files.realPath(resolve(folder, manifestName));
  if (realPath && !isInside(root, realPath)) {
    report({
      code: 'path-outside',
      at: manifestName,
      message: `${manifestName} is a link that leads out of the project`,
      help: 'pass its real path to `--config`',
    });
    return undefined;
  }
  const bytes = realPath ? files.read(realPath) : undefined;
  if (!bytes)
    report({
      code: 'manifest-missing',
      message: `there is no ${manifestName}`,
      help: 'run `promptc init` to start a project',
    });
  const source = bytes && decodeSource(manifestName, bytes, report);
  if (!source) return undefined;
  const { manifest, problems } = memo.held('read-manifest', `${source.path}\0${source.text}`, () => {
    const found: Problem[] = [];
    return { manifest: readManifest(source, targets, memo, (problem) => found.push(problem)), problems: found };
  });
  problems.forEach(report);
  return manifest;
}

function openSources(manifest: Manifest, outputs: ReadonlySet<string>, input: CompileInput, report: Report): Sources {
  const { files, formerOutputs, memo } = input;
  const outDir = files.writablePath(outDirOf(manifest));
  const isGenerated = (path: string): boolean =>
    path === outDir || outputs.has(path) || formerOutputs?.has(path) === true;
  return new Sources(new SourceTree(manifest, files, isGenerated, report), files, outputs, memo);
}

function checkProject(
  { manifest, sources, declarations }: Project,
  agents: readonly BuiltAgent[],
  files: FileSystem,
  problems: ProblemList,
): void {
  // While an entry is broken, what it was meant to name would only seem unused or unknown.
  if (!manifest.isComplete || !sources.tree.isComplete || agents.some(({ linked }) => !linked.isComplete)) return;
  checkUnused(manifest, sources, files, declarations, problems.report);
  if (agents.every(({ agent }) => agent.budgets.size === Number(agent.budgets.has(TOTAL)))) return;
  const categories = new Set(
    [...sources.fragments.values()].map(({ ref, fragment }) => fragment.category ?? categoryOfFile(ref.name)),
  );
  if (manifest.tools.size) categories.add(TOOLS);
  for (const { agent } of agents) checkCategories(agent, categories, problems.reportFor(agent.name));
}

/** The whole pipeline. It writes nothing, and goes on past mistakes so that one run finds them all. */
export function compileProject(input: CompileInput): Compilation {
  const { files, memo } = input;
  const problems = new ProblemList();
  const manifest = loadManifest(input, problems.report);
  if (!manifest) return { problems, agents: [] };
  problems.rules = manifest.rules;

  const destinations = new Destinations(manifest, files);
  const planned = manifest.agents
    .filter(({ isAbstract }) => !isAbstract)
    .map((agent) => ({ agent, layout: destinations.layOut(agent, problems.reportFor(agent.name)) }));

  const sources = openSources(manifest, destinations.realPaths, input, problems.report);
  const declarations = readDeclarations(manifest, sources, memo, problems.report);
  let activity = '';
  const countAnew: CountTokens = (text) => {
    input.onProgress?.(activity);
    return input.tokenizer(manifest.tokenizer)(text);
  };
  const count: CountTokens = (text) => memo.stored(manifest.tokenizer, text, countAnew);
  const project = { manifest, sources, declarations, count, outputPaths: destinations.realPaths };

  const agents = planned.flatMap(({ agent, layout }, index) => {
    activity = `compiling ${agent.name} (${index + 1} of ${planned.length})`;
    input.onProgress?.(activity);
    const report = problems.reportFor(agent.name);
    return unlessRefused(report, () => compileOrReuse(agent, layout, project, memo, report)) ?? [];
  });
  if (agents.length === planned.length)
    unlessRefused(problems.report, () => checkProject(project, agents, files, problems));
  return { problems, project, agents };
}
