import { passes, toDiagnostic } from '../../base/diagnostic.js';
import type { Finding } from '../../base/problem-list.js';
import { suggest } from '../../base/suggest.js';
import { listOf } from '../../base/wording.js';
import type { Compilation } from '../../compiler/index.js';
import { problemOf } from '../../io/io-errors.js';
import { type Result, resultOf } from '../../snapshot/result.js';
import type { Options } from './options.js';

/** Reports the agents that were asked for but do not exist, and runs the remark plugins. */
export async function applyOptions(compilation: Compilation, { agents = [], remarkPlugins }: Options): Promise<void> {
  const manifest = compilation.project?.manifest;
  const built = manifest?.agents.filter(({ isAbstract }) => !isAbstract).map(({ name }) => name) ?? [];
  for (const name of agents.filter((wanted) => manifest?.isComplete && !built.includes(wanted))) {
    const isAbstract = manifest?.agents.some((agent) => agent.name === name);
    const message = isAbstract ? `\`${name}\` is abstract, so it is never built` : `there is no agent \`${name}\``;
    compilation.problems.report({
      code: 'usage-invalid',
      message,
      help: suggest(name, built, `the agents are ${listOf(built)}`),
    });
  }
  if (remarkPlugins?.length) await (await import('./remark-plugins.js')).runRemarkPlugins(remarkPlugins, compilation);
}

/** The diagnostics of a compilation and of the later steps, and whether they let the run go on. */
export function resultSoFar(
  { problems }: Pick<Compilation, 'problems'>,
  { agents, strict }: Options,
  findings: readonly Finding[] = [],
): Result {
  const diagnostics = problems.with(findings).diagnostics(agents);
  return resultOf(diagnostics, passes(diagnostics, strict));
}

export function failureOf(error: unknown): Result {
  return resultOf([toDiagnostic(problemOf(error))], false);
}

/** Turns a refusal or an I/O error into a failed result. */
export async function guarded(work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    return failureOf(error);
  }
}
