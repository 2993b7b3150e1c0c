import { readFileSync } from 'node:fs';
import { failureOf } from '../api/context/results.js';
import { usageError } from '../base/diagnostic.js';
import { suggest } from '../base/suggest.js';
import { messageOf } from '../base/wording.js';
import { errorCode } from '../io/io-errors.js';
import { packagePath } from '../io/package-files.js';
import { adviceOnCommand } from './advice.js';
import { parseArguments, peekAt } from './arguments.js';
import { COMMANDS, COMMON_FLAGS } from './commands.js';
import { commandHelp, generalHelp } from './help.js';
import { FORMATS, Terminal } from './terminal.js';

function print(text: string): number {
  process.stdout.write(text);
  return 0;
}

async function dispatch(argv: readonly string[], terminal: Terminal): Promise<number> {
  const { commandIndex = -1, format } = peekAt(argv, COMMON_FLAGS);
  const knownFormat = FORMATS.find((known) => known === format);
  if (format && !knownFormat)
    throw usageError(
      `there is no format \`${format}\``,
      suggest(format, FORMATS, `the formats are ${FORMATS.join(', ')}`),
    );
  terminal.format = knownFormat ?? terminal.format;

  const rest = argv.filter((_argument, index) => index !== commandIndex);
  const name = argv[commandIndex];
  if (name === 'help')
    return rest.length && COMMANDS.has(rest[0] ?? '') ? dispatch([...rest, '--help'], terminal) : print(generalHelp());
  if (name === undefined) {
    if (rest.includes('--version') || rest.includes('-v'))
      return print(`${JSON.parse(readFileSync(packagePath('package.json'), 'utf8')).version}\n`);
    if (rest.includes('--help') || rest.includes('-h')) return print(generalHelp());
    if (terminal.format !== 'json') process.stderr.write(`${generalHelp()}\n`);
    throw usageError('no command was given', 'try `promptc build`, or `promptc init` in a new project');
  }
  const command = COMMANDS.get(name);
  if (!command) throw usageError(`there is no command \`${name}\``, adviceOnCommand(name));

  const args = parseArguments(rest, { ...COMMON_FLAGS, ...command.flags }, name);
  if (args.has('help')) return print(commandHelp(name, command));
  const extra = command.operands.includes('…') ? undefined : args.positionals[1];
  if (extra !== undefined)
    throw usageError(
      `unexpected argument \`${extra}\``,
      `the usage is \`promptc ${name} ${command.operands}\`; quote an argument that has spaces`,
    );
  terminal.isQuiet = args.has('quiet');
  return (await command.load()).run(args, terminal);
}

/** Runs one command and gives its exit code. It rejects only if promptc has a bug. */
export async function main(argv: readonly string[]): Promise<number> {
  const terminal = new Terminal(process.env.GITHUB_ACTIONS === 'true' ? 'github' : 'pretty');
  try {
    return await dispatch(argv, terminal);
  } catch (error) {
    return terminal.show(failureOf(error));
  }
}

/** A reader such as `head` may leave early, which is no fault. */
function ignoreClosedPipe(error: Error): void {
  if (errorCode(error) !== 'EPIPE') throw error;
}

/** Runs the command that this process was started with. */
export async function start(): Promise<void> {
  for (const stream of [process.stdout, process.stderr]) stream.on('error', ignoreClosedPipe);
  try {
    process.exitCode = await main(process.argv.slice(2));
  } catch (error) {
    process.stderr.write(
      `promptc has a bug. Please report this:\n${(error instanceof Error && error.stack) || messageOf(error)}\n`,
    );
    process.exit(2);
  }
}
