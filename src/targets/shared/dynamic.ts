// Text in a skill or a command that the runtime replaces with arguments, or runs.
import type { Range } from '../../base/source-file.js';
import { choice, oneOrMany } from '../../base/yaml/shapes.js';
import type { Option, TargetContext } from '../../compiler/model.js';
import { rangesOf, reportUnsafeText } from './checks.js';
import { described } from './options.js';

export const dynamicOption: Option = described(
  'Says that `$1` is meant as an argument (`arguments`), or that `!` before a code span is meant to run it (`commands`).',
  { schema: oneOrMany(choice(['arguments', 'commands'])) },
);

/** Both runtimes search the plain text, so neither a code span nor a fence is any protection. */
const COMMANDS = {
  'Claude Code': [/(?<!\S)!`[^`]+`/g, /```![\s\S]*?```/g],
  OpenCode: [/!`[^`]+`/g],
};

export type CommandRunner = keyof typeof COMMANDS;

interface Command {
  readonly range: Range;
  readonly runBy: string;
}

function commandsIn(text: string, runtimes: readonly CommandRunner[]): Command[] {
  const byStart = new Map<number, Command>();
  for (const runtime of runtimes) {
    for (const range of COMMANDS[runtime].flatMap((pattern) => rangesOf(text, pattern))) {
      const other = byStart.get(range.start);
      byStart.set(range.start, { range, runBy: other ? `${other.runBy} and ${runtime}` : runtime });
    }
  }
  return [...byStart.values()];
}

export function isMeant({ options, agent, isTyped }: TargetContext, part: 'arguments' | 'commands'): boolean {
  // A mirrored file of this format does it already.
  if (agent.mirror && isTyped) return true;
  return options.itemsOf('dynamic').some(({ text }) => text === part);
}

/** The value of `dynamic` that an existing file needs. */
export function neededDynamic(
  text: string,
  argument: RegExp,
  runtimes: readonly CommandRunner[],
): string[] | undefined {
  const parts = [
    ...(text.search(argument) === -1 ? [] : ['arguments']),
    ...(commandsIn(text, runtimes).length ? ['commands'] : []),
  ];
  return parts.length ? parts : undefined;
}

export function reportCommands(context: TargetContext, runtimes: readonly CommandRunner[]): void {
  const commands = isMeant(context, 'commands') ? [] : commandsIn(context.prompt.text, runtimes);
  for (const names of new Set(commands.map(({ runBy }) => runBy))) {
    const ranges = commands.filter(({ runBy }) => runBy === names).map(({ range }) => range);
    reportUnsafeText(context, ranges, {
      severity: 'error',
      effect: () => `${names} would run the text from this \`!\` to the closing backtick as a shell command`,
      help: "put a space between the `!` and the backtick, or reword it; if you mean that, list `commands` under the target's `dynamic`",
    });
  }
}
