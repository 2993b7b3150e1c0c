import { placeholdersNeededBy, placeholdersReadBy } from '../../compiler/syntax.js';
import type { Expr } from '../../runtime/expr/expr.js';
import type { CompiledPrompt, FlagDefinition, PlaceholderDefinition, Template } from '../../runtime/format.js';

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

/** A value with a `type` is required unless it says otherwise. One without is optional if only a branch prints it. */
export function signatureOf(prompt: CompiledPrompt): Signature {
  const tools = prompt.tools.map(({ when, description }) => ({ when, text: description }));
  const sections = prompt.sections.map(({ title = [], text, when }) => ({ when, text: [...title, ...text] }));
  const entries = [...sections, ...tools, ...prompt.reminders, ...(prompt.messages ?? [])];
  const alwaysWritten = entries.filter(({ when }) => !when).flatMap(({ text }) => text);

  function parametersOf(used: readonly string[], printed: readonly string[]): Parameter[] {
    return Object.entries(prompt.placeholders)
      .filter(([name]) => used.includes(name))
      .map(([name, definition]) => ({
        ...definition,
        name,
        isRequired:
          definition.default === undefined &&
          (definition.type ? !definition.optional : !definition.list && printed.includes(name)),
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

function usedBy({ when, text }: { readonly when?: Expr | undefined; readonly text: Template }): string[] {
  return [...(when ? placeholdersReadBy(when) : []), ...usedIn(text)];
}

function usedIn(template: Template): string[] {
  return template.flatMap((node) => {
    if (typeof node === 'string') return [];
    if ('print' in node) return placeholdersReadBy(node.print);
    if ('for' in node) return [...placeholdersReadBy(node.in), ...usedIn(node.text)];
    return 'when' in node ? [...usedBy(node), ...usedIn(node.else ?? [])] : node.placeholder;
  });
}

/** A loop may have no items, so nothing in it counts. */
function alwaysPrinted(template: Template): string[] {
  return template.flatMap((node) => {
    if (typeof node === 'string') return [];
    if ('placeholder' in node) return node.placeholder;
    if ('print' in node) return placeholdersNeededBy(node.print);
    if (!('when' in node)) return [];
    const otherwise = alwaysPrinted(node.else ?? []);
    return alwaysPrinted(node.text).filter((name) => otherwise.includes(name));
  });
}
