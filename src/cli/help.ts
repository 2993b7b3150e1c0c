import { alignColumns } from '../report/style.js';
import type { Command } from './command.js';
import { COMMANDS, COMMON_FLAGS } from './commands.js';

function list(rows: readonly (readonly string[])[]): string {
  return alignColumns(rows)
    .map((row) => `  ${row.join('  ')}`.trimEnd())
    .join('\n');
}

export function generalHelp(): string {
  return `promptc compiles Markdown fragments into one checked system prompt for each agent.

Usage: promptc COMMAND [options]

${list([...COMMANDS].map(([name, { operands, summary }]) => [`${name} ${operands}`, summary]))}

\`promptc COMMAND --help\` lists a command's options.
Exit codes: 0 fine; 1 errors or drift; 2 bad usage, no manifest or I/O trouble.
`;
}

export function commandHelp(name: string, { operands, summary, flags }: Command): string {
  const rows = Object.entries({ ...flags, ...COMMON_FLAGS, ...flags }).map(
    ([flag, { short, value, help, takesOptionalNumber }]) => {
      const operand = value && (takesOptionalNumber ? ` [${value}]` : ` ${value}`);
      return [`${short ? `-${short},` : '   '} --${flag}${operand ?? ''}`, help];
    },
  );
  return `Usage: promptc ${name} ${operands} [options]\n\n${summary.charAt(0).toUpperCase()}${summary.slice(1)}.\n\n${list(rows)}\n`;
}
