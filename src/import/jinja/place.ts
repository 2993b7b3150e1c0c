// Makes an agent of each template, which stays where it is. One that does not build is left out, with one error.
import { type Diagnostic, locate } from '../../base/diagnostic.js';
import { isInside } from '../../base/files/paths.js';
import type { Field } from '../../base/yaml/field.js';
import type { Compilation } from '../../compiler/index.js';
import { nodesOf } from '../../compiler/model.js';
import { JINJA_FILE } from '../../compiler/syntax.js';
import type { Data } from '../../targets/shared/reading.js';
import type { ExistingProject } from '../place/existing-project.js';
import { withEntries, withItemsFirst } from '../place/manifest-text.js';
import { agentName, numbered } from '../read/names.js';
import type { Skipped } from '../read/original.js';
import type { Reader } from '../read/reader.js';
import { type Declarations, declarationsFor, withoutTypes } from './declare.js';
import { stemOf, type Template, type Templates } from './templates.js';

export interface TemplateImport {
  readonly templates: Templates;
  readonly existing: ExistingProject;
  /** As it was before the import. */
  readonly manifest: Field;
  /** With all else that the import adds. */
  readonly manifestText: string;
  readonly takenNames: readonly string[];
  /** Whether the import writes fragments to the default layer. */
  readonly writesFragments: boolean;
  readonly trimsBlocks: boolean;
  readonly reader: Reader;
  compile(manifestText: string): Compilation;
}

export interface PlacedTemplates {
  readonly manifestText: string;
  readonly agents: readonly { readonly name: string; readonly original: { readonly path: string } }[];
  readonly filters: readonly string[];
  readonly skipped: readonly Skipped[];
  /** One error for each template that is left out. */
  readonly errors: readonly Diagnostic[];
}

interface Candidate {
  readonly template: Template;
  readonly name: string;
  readonly declarations: Declarations;
}

const pathOf = ({ fragment }: Template): string => fragment.source.path;

function entryOf({ template, declarations: { placeholders } }: Candidate, { vars }: ExistingProject): Data {
  // A project's var of the same name would fill the placeholder, so this agent does without that var.
  const hidden = [...placeholders.keys()].filter((name) => vars.has(name)).map((name) => [name, null]);
  return {
    fragments: [template.name],
    ...(!JINJA_FILE.test(template.name) && { syntax: 'jinja' }),
    trim: false,
    ...(placeholders.size > 0 && { placeholders: Object.fromEntries(placeholders) }),
    ...(hidden.length > 0 && { vars: Object.fromEntries(hidden) }),
    targets: ['module', 'python'],
  };
}

function newFilters(candidates: readonly Candidate[], manifest: Field): string[] {
  const known = manifest.itemsOf('filters').map(({ text }) => text);
  return [...new Set(candidates.flatMap(({ declarations }) => declarations.filters))].filter(
    (name) => !known.includes(name),
  );
}

/** The templates' folders go in front of the project's layers, so that no file of the project is replaced. */
function manifestWith(candidates: readonly Candidate[], input: TemplateImport): string {
  const { existing, manifest, reader } = input;
  if (!candidates.length) return input.manifestText;
  const layers = existing.layers.filter(
    (layer) => manifest.get('sources') || input.writesFragments || reader.isFolder(layer),
  );
  const isLayer = (folder: string): boolean =>
    layers.some((layer) => reader.realPath(layer) === reader.realPath(folder));
  const added = [...new Set(candidates.map(({ template }) => template.folder))].filter((folder) => !isLayer(folder));
  const folders = added.length && !manifest.get('sources') ? [...added, ...layers] : added;
  let text = withItemsFirst(
    input.manifestText,
    'sources',
    folders.map((folder) => reader.pathOf(folder) || '.'),
  );
  text = withItemsFirst(text, 'filters', newFilters(candidates, manifest));
  if (input.trimsBlocks && !manifest.get('jinja'))
    text = withEntries(text, 'jinja', new Map(Object.entries({ trimBlocks: true, lstripBlocks: true })), '');
  return withEntries(text, 'agents', new Map(candidates.map((each) => [each.name, entryOf(each, existing)])), '\n');
}

/** A file of another layer that has the name of the template, or of one that it includes, and so stands in for it. */
function shadowError({ template, name }: Candidate, { agents, files }: Compilation, reader: Reader): Diagnostic[] {
  const texts = agents.find((agent) => agent.name === name)?.texts;
  const other = files.find(
    ({ ref, fragment }) => texts?.has(fragment) && !isInside(reader.realPath(template.folder), ref.realPath),
  );
  if (!other || !reader.bytes(`${template.folder}/${other.ref.name}`)) return [];
  const message = `${other.ref.path} has the same name in \`sources\` as a file that this template needs`;
  return [errorAt(pathOf(template), message, 'rename one of the two, or import this folder into a project of its own')];
}

function errorAt(at: Parameters<typeof locate>[0] | string, message: string, help: string): Diagnostic {
  const place = typeof at === 'string' ? { file: at } : locate(at);
  return { code: 'import-invalid', severity: 'error', message, help, ...place, related: [], agents: [] };
}

/** The errors of each candidate that has any. */
function errorsOf(candidates: readonly Candidate[], input: TemplateImport): Map<string, Diagnostic[]> {
  const compilation = input.compile(manifestWith(candidates, input));
  const errors = compilation.problems.diagnostics().filter(({ severity }) => severity === 'error');
  const byName = candidates.map((candidate): [string, Diagnostic[]] => [
    candidate.name,
    [
      ...shadowError(candidate, compilation, input.reader),
      ...errors.filter(({ agents }) => agents.includes(candidate.name)),
    ],
  ]);
  return new Map(byName.filter(([, own]) => own.length));
}

/** An error in an included file is shown at that file, so the template that includes it points to its own `include`. */
function oneError(template: Template, errors: readonly Diagnostic[], templates: Templates): Diagnostic | undefined {
  const [first] = errors;
  const own = errors.find(({ file }) => file === pathOf(template));
  const isShownElsewhere = templates.wanted.some((other) => pathOf(other) === first?.file);
  const reaches = (from: Template | undefined, seen = new Set<Template>()): boolean =>
    from !== undefined &&
    seen.size < seen.add(from).size &&
    (pathOf(from) === first?.file ||
      nodesOf(from.fragment.tree, 'include').some(({ path }) => reaches(templates.includedBy(from, path), seen)));
  const include = nodesOf(template.fragment.tree, 'include').find(({ path }) =>
    reaches(templates.includedBy(template, path)),
  );
  if (own || !isShownElsewhere || !include?.jinja) return own ?? first;
  return errorAt(
    include.jinja.expr.at,
    `this include needs ${first?.file}, which does not build`,
    `rewrite line ${first?.line} of that file: ${first?.help}`,
  );
}

function candidatesOf(input: TemplateImport, skipped: Skipped[]): Candidate[] {
  const { templates, existing, reader } = input;
  const taken = new Set(input.takenNames.map((name) => name.toLowerCase()));
  return templates.wanted.flatMap((template) => {
    const twin = existing.agents.find(({ linked }) =>
      linked.list.some(({ ref }) => ref.realPath === reader.realPath(template.file)),
    );
    const reason = twin ? `imported already, as ${twin.name}` : !template.fragment.source.text.trim() && 'empty';
    if (reason) {
      skipped.push({ path: pathOf(template), reason });
      return [];
    }
    const name = numbered(
      agentName(stemOf(template).replace(/^_+(?=.)/, '')),
      (other) => !taken.has(other.toLowerCase()),
    );
    taken.add(name.toLowerCase());
    return { template, name, declarations: declarationsFor(template, templates, existing) };
  });
}

export function placeTemplates(input: TemplateImport): PlacedTemplates {
  const skipped: Skipped[] = [];
  const typed = candidatesOf(input, skipped);
  const faulty = typed.length ? errorsOf(typed, input) : new Map<string, Diagnostic[]>();
  const loose = typed
    .filter(({ name }) => faulty.has(name))
    .map((each) => ({ ...each, declarations: withoutTypes(each.declarations) }));
  const stillFaulty = loose.length ? errorsOf(loose, input) : faulty;

  const errors: Diagnostic[] = [];
  const kept = typed.flatMap((candidate) => {
    const { name, template } = candidate;
    const [first = [], second] = [faulty.get(name), stillFaulty.get(name)];
    if (!second) return loose.find((each) => each.name === name) ?? candidate;
    // What is wrong whatever the types is what the author must rewrite.
    const certain = first.filter((error) =>
      second.some(({ file, line, message }) => error.file === file && error.line === line && error.message === message),
    );
    const error = oneError(template, certain.length ? certain : first, input.templates);
    if (error) errors.push({ ...error, agents: [], fix: undefined });
    skipped.push({ path: pathOf(template), reason: 'it does not build as it is' });
    return [];
  });
  for (const { declarations } of kept) declarations.warnings.forEach(input.reader.report);
  return {
    manifestText: manifestWith(kept, input),
    agents: kept.map(({ name, template }) => ({ name, original: { path: pathOf(template) } })),
    filters: newFilters(kept, input.manifest),
    skipped,
    errors,
  };
}
