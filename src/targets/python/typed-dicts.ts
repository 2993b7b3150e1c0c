import { remembered } from '../../base/collections.js';
import type { FlagDefinition } from '../../runtime/format.js';
import { fieldsOf, isListType, type ValueType } from '../../runtime/value-type.js';
import { typeOf } from '../../runtime/values.js';
import { hasWildcard, type Parameter } from '../shared/signature.js';

interface Key {
  readonly name: string;
  readonly type: string;
  readonly isRequired: boolean;
}

const SCALARS = { string: 'str', number: 'float', boolean: 'bool', any: 'object' };

/** The names that prompt.py has already, and those of Python's own that it uses. */
const TAKEN_NAMES = [
  ...['Truncation', 'Escape', 'Callable', 'Mapping', 'Sequence', 'Any', 'Literal', 'Protocol', 'None', 'True', 'False'],
  ...['Exception', 'CountTokens', 'TextFilter', 'TypedDict', 'TypeVar', 'TypeError', 'ValueError', 'LookupError'],
  ...['ArithmeticError', 'Message', 'RenderedTool', 'RenderedReminder', 'RenderedPrompt', 'RenderedTemplate'],
];

/** Python reads each of JSON's string escapes as JSON does. */
export const quoted = (text: string): string => JSON.stringify(text);

/** Declares the TypedDicts of one module. Each method returns the name of the type. */
export class TypedDicts {
  readonly declarations: string[] = [];
  readonly #names = new Set(TAKEN_NAMES);
  readonly #typesByPlaceholder = new Map<string, string>();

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

  filters(names: readonly string[]): string {
    return this.#declare(
      'Filters',
      names.map((name) => ({ name, type: 'TextFilter', isRequired: true })),
    );
  }

  #typeOf(parameter: Parameter): string {
    const { name } = parameter;
    return remembered(this.#typesByPlaceholder, name, () => this.#spell(typeOf(parameter), className(name)));
  }

  /** `name` is for a record, which needs a TypedDict of its own. */
  #spell(type: ValueType, name: string): string {
    if (typeof type === 'string') return SCALARS[type];
    if (isListType(type)) {
      const item = this.#spell(type[0] ?? 'any', `${name}Item`);
      // A `list[int]` is no `list[float]`. But a `str` is a `Sequence[str]`, so only those need a sequence.
      return item === 'str' || item.startsWith(name) ? `list[${item}]` : `Sequence[${item}]`;
    }
    const fields = fieldsOf(type);
    // A TypedDict has no other keys than those that it names.
    if (type['*']) return `Mapping[str, ${fields.length ? 'object' : this.#spell(type['*'], `${name}Value`)}]`;
    const keys = fields.map((field) => ({
      name: field.name,
      type: this.#spell(field.type, name + className(field.name)),
      isRequired: !field.isOptional,
    }));
    return this.#declare(['Values', 'Flags', 'Filters'].includes(name) ? `${name}Record` : name, keys);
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
