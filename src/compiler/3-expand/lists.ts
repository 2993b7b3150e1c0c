import { normalizeLineEnds } from '../../base/decode.js';
import type { Problem } from '../../base/diagnostic.js';
import type { Located, Span } from '../../base/source-file.js';
import { suggest } from '../../base/suggest.js';
import { listOf } from '../../base/wording.js';
import type { Field } from '../../base/yaml/field.js';
import { type Conditions, TOOL_LIST, variableFor } from '../2-link/conditions.js';
import { any, not, type When } from '../model/conditions.js';
import { whenSpells } from '../model/logic.js';
import type { AgentSpec, Manifest, Placeholder, Variable } from '../model/manifest.js';
import type { Segment } from '../model/segments.js';
import { ABSENT, isAmong, nameOfSubject, OTHER, writtenItemName } from '../model/subjects.js';

/** One item of a loop. For a run-time list it stands for every item. */
export interface Item {
  /** The fields of a record. Absent for an item that is text. */
  readonly fields: readonly string[] | undefined;
  /** How many items of its name the loops around it have. */
  readonly hidden?: number;
  readonly first: When;
  readonly last: When;
  /** What `{{item}}` or `{{item.field}}` writes. */
  write(field: string | undefined, origin: Span): readonly Segment[];
  isOneOf(field: string | undefined, values: readonly string[]): When;
}

/** The items of the loops around a place, by name. The innermost comes last. */
export type Scope = ReadonlyMap<string, Item>;

/** Something that a loop can go over. */
export interface List {
  readonly fields: readonly string[] | undefined;
  /** For a list that is known when building: each item, and when the list has it. */
  readonly items: readonly { readonly item: Item; readonly when: When }[];
  /** For a list that is given at run time. */
  readonly placeholder?: Placeholder;
}

export function unknownField(name: Located<string>, field: string | undefined, { fields }: Item): Problem | undefined {
  if (fields === ANY_FIELDS || (field === undefined ? !fields : fields?.includes(field))) return undefined;
  const [item] = name.value.split('.');
  const problem = { code: 'tag-invalid', at: name.at } as const;
  if (!fields) return { ...problem, message: `\`${item}\` is text, so it has no fields`, help: `write \`${item}\`` };
  const help = suggest(field ?? '', fields, `its fields are ${listOf(fields)}`);
  return {
    ...problem,
    message: field ? `\`${item}\` has no field \`${field}\`` : `\`${item}\` is a record, so name a field`,
    help,
  };
}

function listOfVar({ items = [] }: Variable, name: string): List {
  const fields = items.some(({ isMap }) => isMap)
    ? [...new Set(items.flatMap(({ entries }) => entries.map(({ key }) => key)))]
    : undefined;
  const itemOf = (data: Field, index: number): Item => {
    const partOf = (field: string | undefined): Field | undefined => (field === undefined ? data : data.get(field));
    return {
      fields,
      first: index === 0,
      last: index === items.length - 1,
      write(field, origin) {
        const part = partOf(field);
        return part ? [{ kind: 'var', text: normalizeLineEnds(part.text), origin, name, definedAt: part.at }] : [];
      },
      isOneOf: (field, values) => isAmong(values, partOf(field)?.text ?? ABSENT, partOf(field)?.isFalsy ?? false),
    };
  };
  return { fields, items: items.map((data, index) => ({ item: itemOf(data, index), when: true })) };
}

/** Stands for the items of a list that this agent lacks, so that the loop's body can still be checked. */
export function unknownItem(fields: Item['fields']): Item {
  return { fields, first: true, last: true, write: () => [], isOneOf: () => false };
}

/** Any field will do for the items of a list that is unknown, or empty. */
export const ANY_FIELDS: readonly string[] = [];

/** The lists that an agent's tags can name: list vars, list placeholders and `tools`. */
export class Lists {
  readonly #agent: AgentSpec;
  readonly #manifest: Manifest;
  readonly #conditions: Conditions;
  readonly #summaryOf: (tool: string) => readonly Segment[];

  constructor(
    agent: AgentSpec,
    manifest: Manifest,
    conditions: Conditions,
    summaryOf: (tool: string) => readonly Segment[],
  ) {
    this.#agent = agent;
    this.#manifest = manifest;
    this.#conditions = conditions;
    this.#summaryOf = summaryOf;
  }

  find(name: string): List | undefined {
    const variable = variableFor(name, this.#agent, this.#manifest);
    const placeholder = this.#manifest.placeholders.get(name);
    if (variable) return variable.items && listOfVar(variable, name);
    if (placeholder?.list)
      return {
        fields: placeholder.list === true ? undefined : placeholder.list.map((field) => field.name),
        items: [],
        placeholder,
      };
    return name === TOOL_LIST && !placeholder ? this.#tools() : undefined;
  }

  #tools(): List {
    const fields = ['name', 'summary'];
    const tools = [...new Map(this.#agent.tools.map(({ name }) => [name.value, name])).values()];
    const whens = tools.map((name) => this.#conditions.hasTool(name));
    const items = tools.map(({ value: name, at }, index) => {
      const item: Item = {
        fields,
        first: not(any(whens.slice(0, index))),
        last: not(any(whens.slice(index + 1))),
        write: (field, origin) =>
          field === 'name'
            ? [{ kind: 'var', text: name, origin, name: TOOL_LIST, definedAt: at }]
            : this.#summaryOf(name),
        isOneOf: (field, values) =>
          field === 'name'
            ? values.includes(name)
            : any(values.map((value) => whenSpells(this.#summaryOf(name), value, this.#conditions.space))),
      };
      return { item, when: whens[index] ?? false };
    });
    return { fields, items: items.filter(({ when }) => when !== false) };
  }

  /** The item of a loop over a run-time list. */
  runtimeItem(name: string, { fields, placeholder }: List): Item {
    const { space } = this.#conditions;
    const isAt = (is: 'first' | 'last'): When => space.test(nameOfSubject({ loop: name, is }), [true], [true, false]);
    const optional = typeof placeholder?.list === 'object' ? placeholder.list.filter((field) => field.optional) : [];
    return {
      fields,
      first: isAt('first'),
      last: isAt('last'),
      write: (field, origin) => [
        { kind: 'item', text: `{{${writtenItemName(name)}${field ? `.${field}` : ''}}}`, origin, name, field },
      ],
      isOneOf(field, values) {
        const domain = [OTHER, '', ...(optional.some((each) => each.name === field) ? [ABSENT] : [])];
        return space.test(nameOfSubject({ item: name, field }), values, domain);
      },
    };
  }
}
