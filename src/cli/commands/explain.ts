import { resultSoFar } from '../../api/context/results.js';
import { RunContext } from '../../api/context/run-context.js';
import { Workspace } from '../../api/context/workspace.js';
import { plural } from '../../base/wording.js';
import { blame } from '../../report/explain/blame.js';
import { explain } from '../../report/explain/explain.js';
import { formatBlame, formatExplanation } from '../../report/explain/format.js';
import { type Run, usageError } from '../command.js';

export const run: Run = async (args, terminal) => {
  const [, name, line] = /^([^:]+)(?::(\d+))?$/.exec(args.positionals[0] ?? '') ?? [];
  if (!name)
    throw usageError(
      args.positionals[0]?.includes(':')
        ? 'the `:` must stand between an agent and a line number'
        : '`explain` needs an agent',
      'write `promptc explain coder`, or `promptc explain coder:12` for one line',
    );
  const workspace = new Workspace(terminal.projectOptions(args, [name]));
  const { compilation } = await RunContext.of(workspace);
  const result = resultSoFar(compilation, workspace.options);
  // Errors do not stop it: an overrun budget is when an explanation is wanted most.
  const built = compilation.agents.find((agent) => agent.name === name);
  if (!built || !compilation.project) return terminal.show(result, { payload: undefined });

  if (line === undefined) {
    const explanation = explain(built, compilation.project.count);
    workspace.saveCache();
    return terminal.show(result, {
      payload: (style) => formatExplanation(explanation, style),
      fields: { explanation },
    });
  }
  const found = blame(built.prompt, Number(line));
  const lineCount = built.prompt.text.match(/[^\n]*\n|[^\n]+$/g)?.length ?? 0;
  if (!found) throw usageError(`the prompt of \`${name}\` has no line ${line}`, `it has ${plural(lineCount, 'line')}`);
  return terminal.show(result, { payload: (style) => formatBlame(name, found, style), fields: { blame: found } });
};
