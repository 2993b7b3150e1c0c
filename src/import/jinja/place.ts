import { basename, dirname, join, posix } from 'node:path';
import { isInside, relativePath } from '../../base/files/paths.js';
import type { Data } from '../../targets/shared/reading.js';
import type { Additions } from '../place/additions.js';
import type { ExistingProject } from '../place/existing-project.js';
import { STAND_INS } from '../place/fragment-text.js';
import { contentOf, isOccupied, type NewFragment, ownLayer, PREFIXES } from '../place/fragments.js';
import { withNames } from '../place/marks.js';
import { agentName, kebabName, numbered } from '../read/names.js';
import type { Skipped } from '../read/original.js';
import type { Reader } from '../read/reader.js';
import type { Conversion } from './convert.js';
import { fragmentOf } from './fragment.js';
import { checkIncludes } from './includes.js';
import { stemOf, type Template, withIncluded } from './templates.js';
import { asBranches } from './write.js';

export interface TemplateAdditions {
  readonly agents: readonly { readonly name: string; readonly original: { readonly path: string } }[];
  readonly entries: ReadonlyMap<string, Data>;
  readonly fragments: readonly NewFragment[];
  readonly skipped: readonly Skipped[];
}

/** Each template's file, from the folder that holds them all, and a name for that folder. */
function layOut(templates: readonly Template[], reader: Reader): { folder: string; names: Map<Template, string> } {
  let top = dirname(templates[0]?.file ?? '');
  while (top !== dirname(top) && !templates.every(({ file }) => isInside(top, file))) top = dirname(top);
  const taken = new Set<string>();
  const names = templates.map((template) => {
    const path = posix.join(relativePath(top, dirname(template.file)), stemOf(template)).replace(/[{}"*?[\]]/g, '-');
    const stem = numbered(path, (other) => !taken.has(other.toLowerCase()));
    taken.add(stem.toLowerCase());
    return [template, `${stem}.md`] as const;
  });
  return { folder: top === reader.files.host.folder ? 'templates' : kebabName(basename(top)), names: new Map(names) };
}

/** One fragment for each template, and an agent for each prompt that the project does not have yet. `others` is what the rest of the import adds. */
export function placeTemplates(
  conversion: Conversion,
  existing: ExistingProject,
  others: Additions,
  reader: Reader,
): TemplateAdditions {
  const { prompts, items, defaulted } = conversion;
  const templates = [...new Set(prompts.flatMap((prompt) => [...withIncluded(prompt)]))];
  const { folder: wanted, names } = layOut(templates, reader);
  const vocabulary = withNames(existing.vocabulary, [...others.placeholders.keys(), ...items, ...STAND_INS.values()]);
  const drafts = templates.map((template) => {
    const name = names.get(template) ?? '';
    const pathOf = (other = template): string => posix.relative(posix.dirname(`/${name}`), `/${names.get(other)}`);
    const pieces = template.pieces.flatMap((piece) =>
      piece.kind === 'print' && piece.fallback !== undefined && !defaulted.has(piece) ? asBranches(piece) : piece,
    );
    const text = fragmentOf(template, pieces, (each) => pathOf(template.includes.get(each)), vocabulary, reader.report);
    checkIncludes(template, text.body, pathOf, reader.report);
    const section = { name, extension: '.md', text: text.body, at: template.body };
    return { template, name, draft: { ...text, section } };
  });

  const layer = drafts.length ? ownLayer(existing, reader) : '';
  const known = new Map(existing.fragments.map(({ ref, fragment }) => [ref.name, fragment.source.text]));
  const fileOf = (name: string): string => reader.pathOf(join(layer, name));
  const isThere = (name: string, content: string): boolean => known.get(name) === content;
  const isFree = (name: string): boolean =>
    !isOccupied(name, existing, reader) &&
    !others.fragments.some(({ path }) => path.toLowerCase() === fileOf(name).toLowerCase());
  const fits = (folder: string): boolean =>
    !reader.bytes(join(layer, folder)) &&
    drafts.every(({ name, draft }) => isThere(`${folder}/${name}`, contentOf(draft)) || isFree(`${folder}/${name}`));
  const folders = PREFIXES.map((prefix) => numbered(prefix + wanted, fits));
  const folder =
    folders.find((each) => !drafts.some(({ name }) => existing.isGlobbed(`${each}/${name}`))) ?? folders.at(-1);

  const agentNames = new Set(
    [...existing.agentNames, ...others.agents.map(({ name }) => name)].map((name) => name.toLowerCase()),
  );
  const entries = new Map<string, Data>();
  const agents = [];
  const skipped: Skipped[] = [];
  for (const template of conversion.templates) {
    const { path } = template.body.source;
    const fragment = `${folder}/${names.get(template)}`;
    const twin = existing.agents.find(({ linked }) => linked.list.some(({ ref }) => ref.name === fragment));
    if (!templates.includes(template)) skipped.push({ path, reason: 'empty' });
    else if (prompts.includes(template) && twin) skipped.push({ path, reason: `imported already, as ${twin.name}` });
    if (twin || !prompts.includes(template)) continue;
    const { name: own = stemOf(template), description } = template.about ?? {};
    const name = numbered(agentName(own), (other) => !agentNames.has(other.toLowerCase()));
    const used = withIncluded(template);
    const vars = drafts
      .flatMap((each) => (used.has(each.template) ? each.draft.tokens : []))
      .flatMap((token) => (token.kind === 'var' ? [[token.name, token.value]] : []));
    agentNames.add(name.toLowerCase());
    agents.push({ name, original: { path } });
    entries.set(name, {
      ...(description ? { description } : {}),
      fragments: [fragment],
      ...(vars.length ? { vars: Object.fromEntries(vars) } : {}),
      targets: ['module'],
    });
  }
  const fragments = drafts
    .filter(({ name }) => !known.has(`${folder}/${name}`))
    .map(({ name, draft }) => ({ path: fileOf(`${folder}/${name}`), draft, isShared: false }));
  return { agents, entries, fragments, skipped };
}
