import type { CompiledPrompt, FlagDefinition, FlagValue } from '../../runtime/format.js';
import { hasWildcard, type Parameter, signatureOf } from '../shared/signature.js';

function typeOf({ list }: Parameter): string {
  if (!list) return 'string';
  if (list === true) return 'readonly string[]';
  const fields = list.map(({ name, optional }) => `${JSON.stringify(name)}${optional ? '?' : ''}: string`);
  return `readonly { ${fields.join('; ')} }[]`;
}

function valuesType(parameters: readonly Parameter[], indent: string): string {
  const types = parameters.map((parameter) => {
    const names = [parameter.name, ...parameter.aliases];
    const type = typeOf(parameter);
    return parameter.isRequired
      ? `(${names.map((name) => `{ ${name}: ${type} }`).join(' | ')})`
      : `{ ${names.map((name) => `${name}?: ${type}`).join('; ')} }`;
  });
  return types.join(` &\n${indent}`) || '{}';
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

function objectType(members: readonly string[]): string {
  return members.length > 0 ? `{\n${members.map((member) => `  ${member};\n`).join('')}}` : '{}';
}

/** The text of prompt.d.ts. */
export function declarationOf(prompt: CompiledPrompt): string {
  const { values, flags, templates } = signatureOf(prompt);
  const types = new Map([
    ['Values', valuesType(values, '  ')],
    ['Flags', objectType([...flags].map(([name, flag]) => `${JSON.stringify(name)}?: ${flagType(flag)}`))],
    [
      'Templates',
      objectType([...templates].map(([name, own]) => `${JSON.stringify(name)}: ${valuesType(own, '    ')}`)),
    ],
  ]);
  return `import type { Agent } from "promptc/runtime";

${[...types].map(([name, type]) => `export type ${name} = ${type};\n`).join('\n')}
declare const agent: Agent<${[...types.keys()].join(', ')}>;
export default agent;
`;
}
