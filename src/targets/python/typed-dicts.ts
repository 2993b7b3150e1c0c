import type { FlagDefinition } from '../../runtime/format.js';
import { hasWildcard, type Parameter } from '../shared/signature.js';

interface Key {
  readonly name: string;
  readonly type: string;
  readonly isRequired: boolean;
}

/** Python reads each of JSON's string escapes as JSON does. */
export const quoted = (text: string): string => JSON.stringify(text);

/** Declares the TypedDicts of one module. Each method returns the name of the type. */
export class TypedDicts {
  readonly declarations: string[] = [];
  readonly #names = new Set<string>();
  readonly #itemTypes = new Map<string, string>();

  /** A TypedDict cannot ask for one of several keys, so aliases are left out. */
  values(parameters: readonly Parameter[], template?: string): string {
    const keys = parameters.map((parameter) => ({ ...parameter, type: this.#typeOf(parameter) }));
    return this.#declare(`${template === undefined ? '' : className(template)}Values`, keys);
  }

  flags(flags: ReadonlyMap<string, FlagDefinition>): string {
    return this.#declare(
      'Flags',
      [...flags].map(([name, flag]) => ({ name, type: flagType(flag), isRequired: false })),
    );
  }

  #typeOf({ name, list }: Parameter): string {
    if (!list) return 'str';
    if (list === true) return 'list[str]';
    const keys = list.map((field) => ({ name: field.name, type: 'str', isRequired: !field.optional }));
    const item = this.#itemTypes.get(name) ?? this.#declare(`${className(name)}Item`, keys);
    this.#itemTypes.set(name, item);
    return `list[${item}]`;
  }

  #declare(wanted: string, keys: readonly Key[]): string {
    let name = wanted;
    for (let suffix = 2; this.#names.has(name); suffix++) name = `${wanted}${suffix}`;
    this.#names.add(name);

    const required = keys.filter((key) => key.isRequired);
    const optional = keys.filter((key) => !key.isRequired);
    if (required.length === 0 || optional.length === 0) this.declarations.push(typedDict(name, keys));
    else {
      // Python 3.10 has no NotRequired.
      const [first, second] = [`_${name}Required`, `_${name}Optional`];
      this.declarations.push(typedDict(first, required), typedDict(second, optional));
      this.declarations.push(`class ${name}(${first}, ${second}):\n    pass`);
    }
    return name;
  }
}

/** The call form, since a key may be a Python keyword or no identifier at all. */
function typedDict(name: string, keys: readonly Key[]): string {
  const lines = keys.map((key) => `    ${quoted(key.name)}: ${key.type}${key.isRequired ? '' : ' | None'},\n`);
  const total = keys.every((key) => key.isRequired) ? '' : ', total=False';
  return `${name} = TypedDict(${quoted(name)}, {${keys.length > 0 ? '\n' : ''}${lines.join('')}}${total})`;
}

function flagType(flag: FlagDefinition): string {
  if (typeof flag.default === 'boolean') return 'bool';
  const choices = flag.values.map(String);
  return choices.some(hasWildcard) ? 'str' : `Literal[${choices.map(quoted).join(', ')}]`;
}

function className(name: string): string {
  const words = name.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  const joined = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
  return /^[A-Z]/.test(joined) ? joined : `Named${joined}`;
}
