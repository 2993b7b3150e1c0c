import { basename, dirname } from 'node:path';
import { withFolders } from '../../base/files/project-tree.js';
import { type CompileQuery, type CompileRun, IS_FORMER_OUTPUT, trackedFiles } from '../1-parse/inputs.js';
import type { Declared } from '../model/agent.js';
import type { Layer } from '../model/fragment.js';
import type { Manifest } from '../model/manifest.js';
import type { Project } from '../model/project.js';
import { allowableCodesOf } from '../model/rule.js';
import type { TokenizerName } from '../model/tokenizer-name.js';
import { DECLARED } from './declarations.js';
import { copiesOf } from './in-place/mirrors.js';
import { LAYERS } from './layers.js';
import { LAYOUTS } from './layouts.js';
import { Sources } from './sources.js';

function tokenCounts(name: TokenizerName): CompileQuery<string, number> {
  return { storedAs: name, compute: (text, { context }) => context.tokenizer(name)(text) };
}

const TOKENS = { o200k_base: tokenCounts('o200k_base'), cl100k_base: tokenCounts('cl100k_base') };

/** It asks for each thing only when it is used, so that no query depends on more than it needs. */
function viewOf(run: CompileRun, manifest: Manifest): Project {
  const files = trackedFiles(run);
  return {
    manifest,
    files,
    get layers(): readonly Layer[] {
      return run.ask(LAYERS, manifest).layers;
    },
    get declarations(): readonly Declared[] {
      return manifest.texts.flatMap((spec) => run.ask(DECLARED, spec) ?? []);
    },
    declared: (spec, report) => run.ask(DECLARED, spec, report),
    get outputPaths(): ReadonlySet<string> {
      return run.ask(LAYOUTS, manifest).realPaths;
    },
    get allowableCodes(): string[] {
      return allowableCodesOf(run.context.rules);
    },
    count: (text) => run.ask(TOKENS[manifest.tokenizer], text),
    ask: run.ask,
    allFragments: (firstLayer) => new Sources(run, manifest).all(firstLayer),
    copiesOf: (path) => copiesOf(path, manifest, run),
    isLeftOver(path) {
      const realPath = files.writablePath(path) ?? '';
      return run.ask(IS_FORMER_OUTPUT, realPath) && !run.ask(LAYOUTS, manifest).realPaths.has(realPath);
    },
    exists(path) {
      const realPath = files.writablePath(path);
      if (!realPath) return false;
      if (withFolders(run.ask(LAYOUTS, manifest).realPaths).has(realPath) || realPath === files.host.root) return true;
      return files.list(dirname(realPath))?.has(basename(realPath).normalize('NFC')) ?? false;
    },
  };
}

const views = new WeakMap<CompileRun, Project>();

/** The project as one run sees it. */
export function openProject(run: CompileRun, manifest: Manifest): Project {
  const known = views.get(run);
  const view = known?.manifest === manifest ? known : viewOf(run, manifest);
  views.set(run, view);
  return view;
}
