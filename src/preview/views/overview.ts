import { basename, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Diagnostic } from '../../base/diagnostic.js';
import { errorsIn } from '../../base/diagnostic.js';
import { compareNaturally } from '../../base/order.js';
import type { Overview, ProblemCounts } from '../api.js';
import type { Builds } from '../builds.js';

function countsOf(diagnostics: readonly Diagnostic[]): ProblemCounts {
  const errors = errorsIn(diagnostics).length;
  return { errors, warnings: diagnostics.length - errors };
}

function stateOf({ latest, isStale }: Builds): Overview['state'] {
  if (!latest) return 'building';
  if (isStale) return 'stale';
  return latest.ok ? 'ok' : 'failed';
}

export function overview(builds: Builds): Overview {
  const { folder, latest, sinceStart, waitingFor } = builds;
  const diagnostics = latest?.diagnostics ?? [];
  const agents = [
    ...sinceStart.agents
      .filter(({ status }) => status !== 'removed')
      .map(({ name, status, tokens, previousTokens }) => ({
        name,
        status,
        tokens,
        tokenDelta: tokens - previousTokens,
      })),
    ...builds.uncompiled.map((name) => ({ name, status: 'unchanged' as const, tokens: undefined, tokenDelta: 0 })),
  ].sort((a, b) => compareNaturally(a.name, b.name));
  const byAgent = new Map(agents.map(({ name }): [string, Diagnostic[]] => [name, []]));
  for (const diagnostic of diagnostics) for (const name of diagnostic.agents) byAgent.get(name)?.push(diagnostic);
  return {
    project: basename(folder),
    folder: pathToFileURL(folder + sep).href,
    state: stateOf(builds),
    waitingFor,
    hasProjectError: diagnostics.some((each) => each.severity === 'error' && !each.agents.length),
    ...countsOf(diagnostics),
    agents: agents.map((agent) => ({ ...agent, ...countsOf(byAgent.get(agent.name) ?? []) })),
    removedAgents: sinceStart.agents.filter(({ status }) => status === 'removed').map(({ name }) => name),
  };
}
