import { usageError } from '../base/diagnostic.js';
import type { Arguments } from './parsed-arguments.js';

/** `NAME=VALUE` or `NAME`. The value may hold `=` itself. */
export function splitSetting(setting: string): [name: string, value: string | undefined] {
  const equals = setting.indexOf('=');
  return equals === -1 ? [setting, undefined] : [setting.slice(0, equals), setting.slice(equals + 1)];
}

/** Each `--set`, in the order given. */
export function valuesSetBy(args: Arguments): [name: string, value: string][] {
  return args.texts('set').map((setting) => {
    const [name, value] = splitSetting(setting);
    if (name && value !== undefined) return [name, value];
    throw usageError(`\`--set ${setting}\` needs a name and a value`, `write \`--set ${name || 'NAME'}=VALUE\``);
  });
}
