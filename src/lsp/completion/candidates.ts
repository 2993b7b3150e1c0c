import { posix, resolve } from 'node:path';
import { CompletionItemKind } from 'vscode-languageserver';
import {
  fieldNamesOf,
  itemTypeOf,
  kindOf,
  offeredPlaceholders,
  sectionOfFile,
  spellType,
  TOOL_LIST,
  TYPE_NAMES,
} from '../../compiler/syntax.js';
import { flagsOf, placeholderOf, typeOfName, valueNamesOf } from '../names/declared.js';
import type { Role } from '../names/roles.js';
import { keysAt } from '../schema.js';
import type { ProjectView } from '../workspace/project-view.js';

export interface Candidate {
  readonly label: string;
  readonly kind: CompletionItemKind;
  readonly detail?: string | undefined;
  readonly documentation?: string | undefined;
  /** What to put in, if it is not the label. */
  readonly text?: string;
}

/** The candidates, and the range of the text that one of them replaces. */
export interface Offer {
  readonly start: number;
  readonly end: number;
  readonly candidates: readonly Candidate[];
}

export function labelled(labels: Iterable<string>, kind: CompletionItemKind, detail?: string): Candidate[] {
  return [...new Set(labels)].map((label) => ({ label, kind, detail }));
}

/** The vars and placeholders that these agents can use. `texts` leaves out what can only be looped over. */
export function values(
  { manifest }: ProjectView,
  wanted: 'texts' | 'lists' | 'all',
  agents = manifest.agents,
): Candidate[] {
  const vars = new Set(manifest.declaredVars.map(({ value }) => value));
  const offered = new Set(agents.flatMap(offeredPlaceholders));
  const isWanted = (name: string): boolean => {
    const kind = kindOf(typeOfName(name, manifest, agents));
    if (wanted === 'lists') return kind === 'list' || kind === 'map' || kind === 'any';
    return wanted === 'all' || kind !== 'list' || placeholderOf(name, manifest, agents)?.type !== undefined;
  };
  return [...new Set([...valueNamesOf(manifest, agents), TOOL_LIST])]
    .filter((name) => (vars.has(name) || offered.has(name) || name === TOOL_LIST) && isWanted(name))
    .map((label) => {
      const { type, description } = placeholderOf(label, manifest, agents) ?? {};
      const isOwn = agents.some(({ declaredPlaceholders }) => declaredPlaceholders.has(label));
      const detail = vars.has(label) ? 'var' : type ? spellType(type) : isOwn ? 'placeholder' : 'built-in';
      const kind = vars.has(label) ? CompletionItemKind.Constant : CompletionItemKind.Variable;
      return { label, kind, detail, documentation: description };
    });
}

/** Paths as they are written in `from`, which is a folder of `sources`. */
export function files(view: ProjectView, from = '.'): Candidate[] {
  const paths = view.matches('**').map(({ name }) => posix.relative(`/${from}`, `/${name}`));
  return labelled(paths, CompletionItemKind.File);
}

/** The entries of the folder that `typed` has reached, from each of `tops`. */
export function entries(view: ProjectView, tops: readonly string[], typed: string): Candidate[] {
  const folder = typed.slice(0, typed.lastIndexOf('/') + 1);
  return tops.flatMap((top) =>
    [...(view.files.list(resolve(top, folder)) ?? [])]
      .filter(([name]) => !name.startsWith('.') && name !== 'node_modules')
      .map(([name, { kind }]) => ({
        label: folder + name,
        kind: kind === 'file' ? CompletionItemKind.File : CompletionItemKind.Folder,
      })),
  );
}

function sections(view: ProjectView): Candidate[] {
  const names = [...view.texts.values()].map(({ ref, fragment }) => fragment.section ?? sectionOfFile(ref.name));
  return labelled(names, CompletionItemKind.Module, 'section');
}

/** The names of one kind that the project has. */
export function namesOf({ kind, owner = '' }: Pick<Role, 'kind' | 'owner'>, view: ProjectView): Candidate[] {
  const { manifest } = view;
  switch (kind) {
    case 'value':
      return values(view, 'all');
    case 'flag':
      return labelled(flagsOf(manifest).keys(), CompletionItemKind.Variable, kind);
    case 'choice':
      return labelled(flagsOf(manifest).get(owner)?.values?.map(String) ?? [], CompletionItemKind.EnumMember);
    case 'field':
      return labelled(
        fieldNamesOf(itemTypeOf(typeOfName(owner, manifest, manifest.agents))),
        CompletionItemKind.Field,
        `of ${owner}`,
      );
    case 'type':
      return labelled(TYPE_NAMES, CompletionItemKind.TypeParameter);
    case 'tool':
    case 'reminder':
    case 'template':
      return labelled(
        manifest.texts.flatMap((text) => (text.kind === kind ? text.name : [])),
        CompletionItemKind.Function,
        kind,
      );
    case 'target':
      return labelled(manifest.targets.keys(), CompletionItemKind.Function, kind);
    case 'agent':
      return labelled(
        manifest.agents.map(({ name }) => name),
        CompletionItemKind.Class,
        kind,
      );
    case 'file':
      return files(view);
    case 'section':
      return sections(view);
    case 'fileOrSection':
      return [...files(view), ...sections(view)];
    case 'category': {
      const categories = view.agents.flatMap(({ linked }) => linked.list.map(({ category }) => category));
      return labelled(['total', ...categories], CompletionItemKind.Module);
    }
    case 'warning':
      return labelled(keysAt({ keys: ['rules'], isKey: true, isFrontmatter: false }), CompletionItemKind.EnumMember);
    default:
      return [];
  }
}
