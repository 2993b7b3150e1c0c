import type { Problem, Report } from '../../base/diagnostic.js';
import { type CompileQuery, IS_FORMER_OUTPUT, trackedFiles } from '../1-parse/inputs.js';
import type { Layout } from '../model/built-agent.js';
import type { AgentSpec, Manifest } from '../model/manifest.js';
import { Destinations, outDirOf } from './destinations.js';
import { type FilledAgent, fillSettings } from './fill-settings.js';
import { OwnFiles } from './in-place/own-files.js';
import { LAYERS } from './layers.js';
import { SideFileFinder } from './side-files.js';
import { SourceTree } from './source-tree.js';

interface Layouts {
  /** For each agent that is built. A conflict is a problem of both agents, so they are all laid out together. */
  readonly byAgent: ReadonlyMap<
    AgentSpec,
    FilledAgent & { readonly layout: Layout; readonly problems: readonly Problem[] }
  >;
  readonly realPaths: ReadonlySet<string>;
}

export const LAYOUTS: CompileQuery<Manifest, Layouts> = {
  compute(manifest, run) {
    const files = trackedFiles(run);
    const sideFiles = new SideFileFinder(
      () => new SourceTree(run.ask(LAYERS, manifest).layers, files),
      (realPath) => realPath === files.writablePath(outDirOf(manifest)) || run.ask(IS_FORMER_OUTPUT, realPath),
    );
    // A fragment or a built prompt may have the name of a runtime's file.
    const isOwnFolder = (realPath: string): boolean =>
      (manifest.hasPromptFiles && realPath === files.writablePath(outDirOf(manifest))) ||
      run.ask(LAYERS, manifest).layers.some((layer) => layer.realPath === realPath);
    const destinations = new Destinations(
      manifest,
      run.context.targets,
      files,
      sideFiles,
      new OwnFiles(manifest, files, isOwnFolder),
    );
    const byAgent = new Map(
      manifest.agents
        .filter(({ isAbstract }) => !isAbstract)
        .map((agent) => {
          const problems: Problem[] = [];
          const report: Report = (problem) => problems.push(problem);
          const filled = fillSettings(agent, manifest, report);
          return [agent, { ...filled, layout: destinations.layOut(filled.agent, report), problems }];
        }),
    );
    return { byAgent, realPaths: destinations.realPaths };
  },
};
