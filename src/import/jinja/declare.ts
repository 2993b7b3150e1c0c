import { groupBy } from '../../base/collections.js';
import type { Report } from '../../base/diagnostic.js';
import type { Data } from '../../targets/shared/reading.js';
import type { ExistingProject } from '../place/existing-project.js';
import type { Print } from './parse.js';
import type { Use } from './uses.js';

export interface Declarations {
  readonly flags: Map<string, Data>;
  readonly placeholders: Map<string, Data>;
  /** The values whose `default` filter has become their `default` in the manifest. */
  readonly defaulted: Set<Print>;
}

type Kind = 'flag' | 'list' | 'placeholder';

function kindOf(uses: readonly Use[]): Kind {
  if (uses.some(({ how }) => how === 'loop' || how === 'contains')) return 'list';
  return uses.every(({ how, fallback }) => how === 'truthy' && typeof fallback !== 'string') ? 'flag' : 'placeholder';
}

/** A field is optional if a template asks whether it is there. */
function fieldsOf(uses: readonly Use[]): string[] {
  const mayLack = ({ how, fallback }: Use): boolean => how !== 'print' || fallback !== undefined;
  const fields = new Set(uses.flatMap(({ field }) => field || []));
  return [...fields].map((field) => (uses.some((use) => use.field === field && mayLack(use)) ? `${field}?` : field));
}

/** What the project has under this name already, and whether that can stand for the new declaration. */
function declaredAlready(name: string, kind: Kind, initial: unknown, existing: ExistingProject): boolean | undefined {
  const [flag, placeholder] = [existing.flags.get(name), existing.placeholders.get(name)];
  if (existing.vars.has(name)) return false;
  if (flag) return kind === 'flag' && flag.isRuntime && flag.default === Boolean(initial);
  return placeholder && placeholder.default === initial && Boolean(placeholder.list) === (kind === 'list');
}

function declareName(
  name: string,
  all: readonly Use[],
  to: Declarations,
  existing: ExistingProject,
  report: Report,
): void {
  const uses = all.filter(({ field }) => field === undefined);
  const [first] = uses;
  if (!first) return;
  const refuse = ({ at }: Use, message: string, help: string): void =>
    report({ code: 'import-invalid', at, message, help });
  const kind = kindOf(uses);
  const isShared = uses.every(({ fallback, print }) => fallback === first.fallback && !print?.replacesEmpty);
  const fits = typeof first.fallback === (kind === 'flag' ? 'boolean' : 'string') && kind !== 'list';
  const initial = isShared && fits ? first.fallback : undefined;

  const stray = uses.find(({ how, fallback }) => how !== 'print' && fallback !== initial);
  if (stray) {
    const help = 'write the same `default` wherever it is used, or test it with `is defined`';
    refuse(stray, `\`${name}\` can have only one default, and its uses do not agree with this one`, help);
  }
  const asText = kind === 'list' && uses.find(({ how }) => how === 'print' || how === 'equals');
  if (asText) refuse(asText, `\`${name}\` is a list elsewhere, and text here`, 'give one of the two another name');
  const tested = uses.find(({ how }) => how !== 'print' && how !== 'loop');
  if (existing.literal.has(name))
    refuse(first, `the manifest has \`${name}\` under \`literal\``, 'remove it there, or use another name');
  else if (tested && (name === 'target' || (name === 'tool' && kind === 'flag')))
    refuse(tested, `in a test, \`${name}\` is built in`, 'use another name');

  const isSame = declaredAlready(name, kind, initial, existing);
  if (isSame === false) {
    const message = `the manifest declares \`${name}\` in another way than this template uses it, and that holds`;
    report({ code: 'import-incomplete', at: first.at, message, help: 'if they are two things, rename one' });
  }
  if (initial !== undefined && isSame !== false) for (const { print } of uses) if (print) to.defaulted.add(print);
  if (isSame !== undefined) return;
  const fields = fieldsOf(all);
  if (kind === 'flag') to.flags.set(name, { default: initial ?? false, runtime: true });
  else if (kind === 'list') to.placeholders.set(name, { list: fields.length ? fields : true });
  else to.placeholders.set(name, initial === undefined ? {} : { default: initial });
}

/** A name that is only tested is a flag, one that is looped over is a list, and any other is a placeholder. */
export function declareNames(uses: readonly Use[], existing: ExistingProject, report: Report): Declarations {
  const declarations: Declarations = { flags: new Map(), placeholders: new Map(), defaulted: new Set() };
  const byName = groupBy(uses, ({ name }) => name);
  for (const [name, own] of byName) declareName(name, own, declarations, existing, report);
  return declarations;
}
