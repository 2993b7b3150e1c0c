import type { CompiledPrompt, FlagDefinition, FlagValue } from '../../runtime/format.js';
import { fieldsOf, isListType, type ValueType } from '../../runtime/value-type.js';
import { typeOf } from '../../runtime/values.js';
import { hasWildcard, type Parameter, signatureOf } from '../shared/signature.js';

function spellType(type: ValueType): string {
  if (typeof type === 'string') return type === 'any' ? 'import("promptc/runtime").AnyValue' : type;
  if (isListType(type)) {
    const item = spellType(type[0] ?? 'any');
    return `readonly ${item.startsWith('readonly') ? `(${item})` : item}[]`;
  }
  const fields = fieldsOf(type);
  const members = fields.map(
    ({ name, type: own, isOptional }) =>
      `${JSON.stringify(name)}${isOptional ? `?: ${spellType(own)} | null` : `: ${spellType(own)}`}`,
  );
  // An index signature must allow the named fields' types too.
  const others = type['*'] && `readonly [key: string]: ${fields.length ? 'unknown' : spellType(type['*'])}`;
  return `{ ${[...members, ...(others ? [others] : [])].join('; ')} }`;
}

function objectType(members: readonly string[], indent = ''): string {
  return members.length > 0 ? `{\n${members.map((member) => `${indent}  ${member};\n`).join('')}${indent}}` : '{}';
}

function valuesType(parameters: readonly Parameter[], indent: string): string {
  const members: string[] = [];
  // A value that is required may come under any one of its names.
  const choices: string[] = [];
  for (const parameter of parameters) {
    const type = spellType(typeOf(parameter)) + (parameter.optional ? ' | null' : '');
    const own = [parameter.name, ...parameter.aliases].map(
      (name) => `${name}${parameter.isRequired ? '' : '?'}: ${type}`,
    );
    if (parameter.isRequired && own.length > 1) choices.push(`(${own.map((member) => `{ ${member} }`).join(' | ')})`);
    else members.push(...own);
  }
  const parts = members.length || !choices.length ? [objectType(members, indent), ...choices] : choices;
  return parts.join(` &\n${indent}  `);
}

/** A type cannot say "one character", so `?` accepts any text here and is checked at run time. */
function choiceType(value: FlagValue): string {
  const literal = JSON.stringify(value);
  if (typeof value !== 'string' || !hasWildcard(value)) return literal;
  const escaped = literal.slice(1, -1).replace(/[`$]/g, '\\$&');
  return `\`${escaped.replace(/[*?]+/g, () => `\${string}`)}\``;
}

function flagType(flag: FlagDefinition): string {
  return typeof flag.default === 'boolean' ? 'boolean' : flag.values.map(choiceType).join(' | ');
}

/** The text of prompt.d.ts. */
export function declarationOf(prompt: CompiledPrompt): string {
  const { values, flags, templates } = signatureOf(prompt);
  const types = new Map([
    ['Values', valuesType(values, '')],
    ['Flags', objectType([...flags].map(([name, flag]) => `${JSON.stringify(name)}?: ${flagType(flag)}`))],
    ['Templates', objectType([...templates].map(([name, own]) => `${JSON.stringify(name)}: ${valuesType(own, '  ')}`))],
  ]);
  if (prompt.filters) types.set('Filters', prompt.filters.map((name) => JSON.stringify(name)).join(' | '));
  return `import type { Agent } from "promptc/runtime";

${[...types].map(([name, type]) => `export type ${name} = ${type};\n`).join('\n')}
declare const agent: Agent<${[...types.keys()].join(', ')}>;
export default agent;
`;
}
