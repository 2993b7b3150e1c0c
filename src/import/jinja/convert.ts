import { textOf } from '../../base/source-file.js';
import type { ExistingProject } from '../place/existing-project.js';
import { withNames } from '../place/marks.js';
import type { Reader } from '../read/reader.js';
import { type Declarations, declareNames } from './declare.js';
import { stemOf, type Template, withIncluded } from './templates.js';
import { Uses } from './uses.js';

/** What the templates of an import come to, before they have a place in the project. */
export interface Conversion extends Declarations {
  readonly templates: readonly Template[];
  /** Those that become agents. */
  readonly prompts: readonly Template[];
  readonly items: ReadonlySet<string>;
}

/** Chooses the agents, and declares the names. */
export function convertTemplates(
  templates: readonly Template[],
  existing: ExistingProject,
  reader: Reader,
): Conversion {
  const includersOf = (template: Template): Template[] =>
    templates.filter(({ includes }) => [...includes.values()].includes(template));
  const outermost = templates.filter((template) => !includersOf(template).length);
  const reached = new Set(outermost.flatMap((template) => [...withIncluded(template)]));
  // Files that only include each other become agents, so that the compiler reports the circle.
  const roots = new Set([...outermost, ...templates.filter((template) => !reached.has(template))]);
  const uses = new Uses(reader.report);
  for (const template of roots) uses.visit(template);
  // `system_short.j2` that includes `system.j2` is a variant of it.
  const hasVariant = (template: Template): boolean =>
    includersOf(template).some((other) => isVariant(stemOf(other), stemOf(template)));
  const standsAlone = (template: Template): boolean =>
    !uses.dependent.has(template) && (template.isNamed || hasVariant(template));
  const prompts = templates.filter((each) => textOf(each.body).trim() && (roots.has(each) || standsAlone(each)));
  for (const template of prompts) uses.visit(template);
  return { templates, prompts, items: uses.items, ...declareNames(uses.list, existing, reader.report) };
}

function isVariant(name: string, of: string): boolean {
  return name.startsWith(of) && /[-_.]/.test(name.charAt(of.length));
}

/** The project as the other originals of the same import must see it. A list cannot be written, so for them it is text. */
export function withDeclarations(existing: ExistingProject, { placeholders }: Declarations): ExistingProject {
  const values = [...placeholders].flatMap(([name, { list }]) =>
    list ? [] : [[name, { name, aliases: [] }] as const],
  );
  return {
    ...existing,
    placeholders: new Map([...existing.placeholders, ...values]),
    vocabulary: withNames(existing.vocabulary, [...placeholders.keys()]),
  };
}
