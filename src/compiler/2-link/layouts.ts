import type { Problem } from '../../base/diagnostic.js';
import { type CompileQuery, trackedFiles } from '../1-parse/inputs.js';
import type { AgentSpec, Manifest } from '../model/manifest.js';
import type { Layout } from '../model/output.js';
import { Destinations } from './destinations.js';

export interface Layouts {
  /** For each agent that is built. A conflict is a problem of both agents, so they are all laid out together. */
  readonly byAgent: ReadonlyMap<AgentSpec, { readonly layout: Layout; readonly problems: readonly Problem[] }>;
  readonly realPaths: ReadonlySet<string>;
}

export const LAYOUTS: CompileQuery<Manifest, Layouts> = {
  compute(manifest, run) {
    const destinations = new Destinations(manifest, trackedFiles(run));
    const byAgent = new Map(
      manifest.agents
        .filter(({ isAbstract }) => !isAbstract)
        .map((agent) => {
          const problems: Problem[] = [];
          return [agent, { layout: destinations.layOut(agent, (problem) => problems.push(problem)), problems }];
        }),
    );
    return { byAgent, realPaths: destinations.realPaths };
  },
};
