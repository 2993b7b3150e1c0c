import { CompletionItemKind } from 'vscode-languageserver';
import { TARGETS } from '../../targets/index.js';
import { runtimeKeysOf } from '../../targets/shared/options.js';
import { CONDITION_KEYS, type Role, roleAt, type YamlPlace } from '../names/roles.js';
import { descriptionAt, keysAt, valuesAt } from '../schema.js';
import type { ProjectView } from '../workspace/project-view.js';
import { type Candidate, entries, labelled, namesOf, type Offer } from './candidates.js';
import { type YamlCursor, yamlCursorAt } from './yaml-cursor.js';

function namesAt(role: Role, { keys, isKey }: YamlPlace, typed: string, view: ProjectView): Candidate[] {
  if (role.kind === 'folder')
    return entries(view, [view.files.host.folder], typed).filter(({ kind }) => kind === CompletionItemKind.Folder);
  const layers = view.layers.map(({ realPath }) => realPath);
  if (role.kind === 'file' && keys.at(-1) === 'files') return entries(view, layers, typed);
  if (role.kind === 'file' && keys.at(-1) === 'schema') {
    return entries(view, layers, typed).filter(
      ({ kind, label }) => kind !== CompletionItemKind.File || label.endsWith('.json'),
    );
  }
  // An agent's vars mostly override known ones. Any other declaration is a new name.
  if (role.isDeclaration && !(role.kind === 'value' && keys[0] === 'agents')) return [];
  const names = namesOf(role, view).filter(
    ({ label }) => role.kind !== 'agent' || keys[0] !== 'agents' || label !== keys[1],
  );
  const isCondition = isKey && /^(?:when|unless)$/.test(keys.at(-1) ?? '');
  return isCondition ? [...names, ...labelled(CONDITION_KEYS, CompletionItemKind.Keyword)] : names;
}

function schemaKeys(place: YamlPlace): Candidate[] {
  return keysAt(place).map((label) => ({
    label,
    kind: CompletionItemKind.Property,
    documentation: descriptionAt(place, label),
  }));
}

function offerAt(cursor: YamlCursor, place: YamlPlace, names: readonly Candidate[], mayStartMap: boolean): Offer {
  const { start, end, isKey, siblings, hasColon } = cursor;
  const asKey = (key: Candidate): Candidate => (hasColon ? key : { ...key, text: `${key.label}: ` });
  const candidates = isKey
    ? [...schemaKeys(place), ...names].filter(({ label }) => !siblings.includes(label)).map(asKey)
    : [
        ...names,
        ...labelled(valuesAt(place), CompletionItemKind.EnumMember),
        ...(mayStartMap ? schemaKeys(place).map(asKey) : []),
      ];
  return { start, end, candidates };
}

/** Without a view, as in a manifest that has never been readable, the schema still has its keys and values. */
export function offerInYaml(
  text: string,
  offset: number,
  isFrontmatter: boolean,
  view: ProjectView | undefined,
): Offer | undefined {
  const cursor = yamlCursorAt(text, offset);
  if (!cursor) return undefined;
  const place = { ...cursor, isFrontmatter };
  const role = roleAt(place);
  const names = role && view ? namesAt(role, place, text.slice(cursor.start, offset), view) : [];
  return offerAt(cursor, place, names, cursor.startsItem && role?.kind !== 'target');
}

/** In frontmatter that holds the settings of a target's runtime. */
export function offerInRuntimeSettings(
  text: string,
  offset: number,
  target: string,
  view: ProjectView | undefined,
): Offer | undefined {
  const cursor = yamlCursorAt(text, offset);
  if (cursor?.keys[0] === 'promptc') return offerInYaml(text, offset, true, view);
  const known = TARGETS.get(target);
  if (!cursor || !known) return undefined;
  const keys = ['agents', 'any', 'targets', target, ...cursor.keys];
  const offer = offerAt(cursor, { keys, isKey: cursor.isKey, isFrontmatter: false }, [], cursor.startsItem);
  const settings = runtimeKeysOf(known);
  return cursor.keys.length
    ? offer
    : { ...offer, candidates: offer.candidates.filter(({ label }) => settings.includes(label)) };
}
