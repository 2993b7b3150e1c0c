import { parseArgs } from 'node:util';
import { usageError } from '../base/diagnostic.js';
import { adviceOnOption } from './advice.js';
import type { Flag } from './command.js';
import type { Arguments } from './parsed-arguments.js';

type Flags = Readonly<Record<string, Flag>>;
type Token = NonNullable<ReturnType<typeof parseArgs>['tokens']>[number];

function tokensOf(argv: readonly string[], flags: Flags): Token[] {
  const entries = Object.entries(flags).map(([name, { value, short, takesOptionalNumber }]) => {
    const type = value && !takesOptionalNumber ? 'string' : 'boolean';
    return [name, { type, ...(short && { short }) }];
  });
  return parseArgs({ args: [...argv], options: Object.fromEntries(entries), strict: false, tokens: true }).tokens;
}

/** Reads what it can and refuses nothing: enough to find the command, and the format for a usage error. */
export function peekAt(
  argv: readonly string[],
  flags: Flags,
): { readonly commandIndex: number | undefined; readonly format: string | undefined } {
  const tokens = tokensOf(argv, flags);
  const format = tokens.findLast((token) => token.kind === 'option' && token.name === 'format');
  return {
    commandIndex: tokens.find(({ kind }) => kind === 'positional')?.index,
    format: format?.kind === 'option' ? format.value : undefined,
  };
}

export function parseArguments(argv: readonly string[], flags: Flags, command: string): Arguments {
  const seeHelp = `see \`promptc ${command} --help\``;
  const values = new Map<string, (string | undefined)[]>();
  const positionals: string[] = [];
  let awaitsNumber: (string | undefined)[] | undefined;
  for (const token of tokensOf(argv, flags)) {
    if (token.kind === 'positional' && awaitsNumber && /^\d+$/.test(token.value)) awaitsNumber.push(token.value);
    else if (token.kind === 'positional') positionals.push(token.value);
    awaitsNumber = undefined;
    if (token.kind !== 'option') continue;

    const { name, rawName, value, inlineValue } = token;
    const flag = Object.hasOwn(flags, name) ? flags[name] : undefined;
    if (!flag && /^[^=]*\s/.test(argv[token.index] ?? ''))
      throw usageError('an argument that starts with `-` is read as an option', 'put `--` before it');
    if (!flag)
      throw usageError(
        `\`${command}\` has no option \`${rawName}\``,
        adviceOnOption(rawName, Object.keys(flags), command),
      );
    if (!flag.value && value !== undefined) throw usageError(`\`${rawName}\` takes no value`, seeHelp);
    if (flag.value && !flag.takesOptionalNumber && (!value || (!inlineValue && /^-./.test(value)))) {
      throw usageError(`\`${rawName}\` needs a value`, `write \`${rawName} ${flag.value}\``);
    }
    const given = [...(values.get(name) ?? []), value];
    values.set(name, given);
    if (flag.takesOptionalNumber && value === undefined) awaitsNumber = given;
  }
  const texts = (flag: string): string[] => values.get(flag)?.filter((value) => value !== undefined) ?? [];
  return { positionals, texts, has: (flag) => values.has(flag), text: (flag) => texts(flag).at(-1) };
}
