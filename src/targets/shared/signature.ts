import type {
  CompiledPrompt,
  Condition,
  FlagDefinition,
  PlaceholderDefinition,
  Template,
} from '../../runtime/format.js';

/** A value that a caller passes. */
export interface Parameter extends PlaceholderDefinition {
  readonly name: string;
  readonly isRequired: boolean;
}

/** What the typed targets declare for an agent. */
interface Signature {
  readonly values: readonly Parameter[];
  readonly flags: ReadonlyMap<string, FlagDefinition>;
  readonly templates: ReadonlyMap<string, readonly Parameter[]>;
}

export function hasWildcard(value: string): boolean {
  return /[*?]/.test(value);
}

/** A value that only a conditional entry prints is optional. */
export function signatureOf(prompt: CompiledPrompt): Signature {
  const tools = prompt.tools.map(({ when, description }) => ({ when, text: description }));
  const entries = [...prompt.sections, ...tools, ...prompt.reminders];
  const alwaysWritten = entries.filter(({ when }) => !when).flatMap(({ text }) => text);

  function parametersOf(used: readonly string[], printed: readonly string[]): Parameter[] {
    return Object.entries(prompt.placeholders)
      .filter(([name]) => used.includes(name))
      .map(([name, definition]) => ({
        ...definition,
        name,
        isRequired: printed.includes(name) && definition.default === undefined,
      }));
  }

  return {
    values: parametersOf(entries.flatMap(usedBy), alwaysPrinted(alwaysWritten)),
    flags: new Map(Object.entries(prompt.flags)),
    templates: new Map(
      prompt.templates?.map((template) => [
        template.name,
        parametersOf(usedBy(template), alwaysPrinted(template.text)),
      ]),
    ),
  };
}

function usedBy({ when, text }: { readonly when?: Condition; readonly text: Template }): string[] {
  return [...(when ? testedBy(when) : []), ...usedIn(text)];
}

function usedIn(template: Template): string[] {
  return template.flatMap((node) => {
    if (typeof node === 'string' || 'item' in node) return [];
    if ('for' in node) return [node.in, ...usedIn(node.text)];
    return 'when' in node ? [...usedBy(node), ...usedIn(node.else ?? [])] : node.placeholder;
  });
}

function testedBy(condition: Condition): string[] {
  if ('not' in condition) return testedBy(condition.not);
  if ('all' in condition) return condition.all.flatMap(testedBy);
  if ('any' in condition) return condition.any.flatMap(testedBy);
  if ('list' in condition) return [condition.list];
  return 'placeholder' in condition ? [condition.placeholder] : [];
}

/** A loop may have no items, so nothing in it counts. */
function alwaysPrinted(template: Template): string[] {
  return template.flatMap((node) => {
    if (typeof node === 'string') return [];
    if ('placeholder' in node) return node.placeholder;
    if (!('when' in node)) return [];
    const otherwise = alwaysPrinted(node.else ?? []);
    return alwaysPrinted(node.text).filter((name) => otherwise.includes(name));
  });
}
