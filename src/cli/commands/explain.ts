import { openProject } from '../../api/context/project.js';
import { resultSoFar } from '../../api/context/results.js';
import { compile } from '../../api/steps/compile.js';
import { usageError } from '../../base/diagnostic.js';
import { linesOf } from '../../base/source-file.js';
import { plural } from '../../base/wording.js';
import { overrideFlags } from '../../compiler/index.js';
import { blame } from '../../report/explain/blame.js';
import { explain } from '../../report/explain/explain.js';
import { formatBlame, formatExplanation } from '../../report/explain/format.js';
import { unreachedByCases } from '../../report/explain/unreached.js';
import type { Run } from '../command.js';
import { splitSetting } from '../settings.js';

export const run: Run = async (args, terminal) => {
  const [, name, line] = /^([^:]+)(?::(\d+))?$/.exec(args.positionals[0] ?? '') ?? [];
  if (!name)
    throw usageError(
      args.positionals[0]?.includes(':')
        ? 'the `:` must stand between an agent and a line number'
        : '`explain` needs an agent',
      'write `promptc explain coder`, or `promptc explain coder:12` for one line',
    );
  const project = openProject(terminal.projectOptions(args, [name]));
  const compilation = await compile(project);
  // Errors do not stop it: an overrun budget is when an explanation is wanted most.
  const usual = compilation.agents.find((agent) => agent.name === name);
  const flags =
    usual && overrideFlags({}, args.texts('flag').map(splitSetting), usual.agent, compilation.problems.reportFor(name));
  const result = resultSoFar(compilation, project.options);
  const isMisused = result.diagnostics.some(({ code }) => code === 'usage-invalid');
  if (!usual || !compilation.project || isMisused) return terminal.show(result, { payload: undefined });
  // Budgets stay those of the worst case.
  const built = flags?.size ? { ...compilation.variant(usual, flags), budgets: usual.budgets } : usual;

  if (line === undefined) {
    const unreached = unreachedByCases(usual, compilation.project.manifest);
    const explanation = { ...explain(built, compilation.project.count), ...(unreached && { unreached }) };
    project.cache.save();
    return terminal.show(result, {
      payload: (style) => formatExplanation(explanation, style),
      fields: { explanation },
    });
  }
  const found = blame(built.prompt, Number(line));
  const lineCount = linesOf(built.prompt.text).length;
  if (!found) throw usageError(`the prompt of \`${name}\` has no line ${line}`, `it has ${plural(lineCount, 'line')}`);
  return terminal.show(result, { payload: (style) => formatBlame(name, found, style), fields: { blame: found } });
};
