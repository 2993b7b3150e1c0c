import { tableLines } from '../report/style.js';
import type { Command, Job } from './command.js';
import { COMMANDS, COMMON_FLAGS } from './commands.js';

const HEADINGS: Readonly<Record<Job, string>> = {
  application: 'For prompts in an application',
  repository: "For a repository's AGENTS.md files, rules and skills",
  both: 'For both, once there is a manifest',
  other: 'Other',
};

export function generalHelp(): string {
  const commands = [...COMMANDS];
  const lines = tableLines(commands.map(([name, { operands, summary }]) => [`  ${name} ${operands}`, summary]));
  const groups = Object.entries(HEADINGS).map(([job, heading]) =>
    [`${heading}:`, ...lines.filter((_line, index) => commands[index]?.[1].job === job)].join('\n'),
  );
  return `promptc checks and builds AI agents' prompts.

Usage: promptc COMMAND [options]

${groups.join('\n\n')}

\`promptc COMMAND --help\` lists a command's options.
Exit codes: 0 fine; 1 errors or drift; 2 bad usage, no manifest or I/O trouble.
`;
}

export function commandHelp(name: string, { operands, summary, flags }: Command): string {
  const rows = Object.entries({ ...flags, ...COMMON_FLAGS, ...flags }).map(
    ([flag, { short, value, help, takesOptionalNumber }]) => {
      const operand = value && (takesOptionalNumber ? ` [${value}]` : ` ${value}`);
      return [`  ${short ? `-${short},` : '   '} --${flag}${operand ?? ''}`, help];
    },
  );
  return `Usage: promptc ${name} ${operands} [options]\n\n${summary.charAt(0).toUpperCase()}${summary.slice(1)}.\n\n${tableLines(rows).join('\n')}\n`;
}
