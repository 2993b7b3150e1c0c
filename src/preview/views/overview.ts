import type { Diagnostic } from '../../base/diagnostic.js';
import type { Overview, ProblemCounts } from '../api.js';
import type { Builds } from '../builds.js';

function countsOf(diagnostics: readonly Diagnostic[]): ProblemCounts {
  const errors = diagnostics.filter(({ severity }) => severity === 'error').length;
  return { errors, warnings: diagnostics.length - errors };
}

export function overview({ project, latest, sinceStart }: Builds): Overview {
  const diagnostics = latest?.diagnostics ?? [];
  const byAgent = new Map(sinceStart.agents.map(({ name }): [string, Diagnostic[]] => [name, []]));
  for (const diagnostic of diagnostics) for (const name of diagnostic.agents) byAgent.get(name)?.push(diagnostic);
  return {
    project,
    state: latest ? (latest.ok ? 'ok' : 'failed') : 'building',
    ...countsOf(diagnostics),
    agents: sinceStart.agents.map(({ name, status, tokens, previousTokens }) => ({
      name,
      status,
      tokens,
      tokenDelta: tokens - previousTokens,
      ...countsOf(byAgent.get(name) ?? []),
    })),
  };
}
