import { basename, dirname, parse } from 'node:path';
import type { Report } from '../../base/diagnostic.js';
import { lineEndAt, type Span, textOf } from '../../base/source-file.js';
import { listOf } from '../../base/wording.js';
import type { Field } from '../../base/yaml/field.js';
import { TARGETS } from '../../targets/index.js';
import { homeOf, INSTRUCTIONS_FILE, targetOf } from './detect.js';
import { readFrontmatter } from './frontmatter.js';
import { kebabName } from './names.js';
import { type Original, type Runtime, spanFrom } from './original.js';
import type { Reader } from './reader.js';
import { optionsFrom } from './settings.js';
import { split } from './split.js';

export interface MarkdownFile {
  readonly file: string;
  readonly settings: Field | undefined;
  readonly body: Span;
  readonly target: string | undefined;
}

const NAMED_BY_SETTING = ['claude-code', 'kimi-code', 'skill'];

export function readMarkdown(file: string, reader: Reader): MarkdownFile | undefined {
  const source = reader.source(file);
  if (!source) return undefined;
  // These have no settings: their runtimes pass the whole file to the model.
  const parts = INSTRUCTIONS_FILE.test(basename(file))
    ? { settings: undefined, body: spanFrom(source, 0) }
    : readFrontmatter(source, reader.report);
  if (!parts) return undefined;
  const target = targetOf(file, parts.settings);
  // These runtimes pass over a file with no frontmatter, so it is a note that is kept among the agents.
  return { file, ...parts, target: !parts.settings && NAMED_BY_SETTING.includes(target ?? '') ? undefined : target };
}

export function reportUnusedSettings({ settings }: MarkdownFile, used: readonly string[], report: Report): void {
  const unused = settings?.entries.filter(({ key }) => !used.includes(key)) ?? [];
  if (!unused[0]) return;
  report({
    code: 'import-incomplete',
    at: unused[0].keyAt,
    message: `this frontmatter is not a known runtime's, so it is left out: ${listOf(unused.map(({ key }) => key))}`,
    help: 'add what you need of it to the manifest or the fragments',
  });
}

function runtimeOf({ file, settings }: MarkdownFile, target: string, name: string, report: Report): Runtime {
  const home = homeOf(file);
  const isNamed = NAMED_BY_SETTING.includes(target);
  const others = (settings?.entries ?? []).filter(
    ({ key, node }) => node.kind !== 'scalar' || (key !== 'description' && !(isNamed && key === 'name')),
  );
  const stem = target === 'skill' ? kebabName(name) : parse(file).name;
  return {
    target,
    name: isNamed ? name : undefined,
    options: optionsFrom(others, target, report),
    isAtHome: home !== undefined,
    usualPath: home?.path ?? TARGETS.get(target)?.defaultPath(stem) ?? '',
  };
}

/** To YAML, `Rules for #tags` ends before the `#`. Its author meant all of it. */
function descriptionIn(settings: Field | undefined): string | undefined {
  const field = settings?.get('description');
  if (!field) return undefined;
  const { source, end } = field.at;
  const rest = textOf(field.at) === field.text ? source.text.slice(end, lineEndAt(source.text, end)) : '';
  return (field.text + (/^[ \t]+#\S/.test(rest) ? rest : '')).trim() || undefined;
}

/** One file as an agent: a runtime's own file, or else a plain prompt. */
export function originalOf(markdown: MarkdownFile, report: Report): Original {
  const { file, settings, body, target } = markdown;
  const stem = target === 'skill' ? basename(dirname(file)) : parse(file).name;
  const name = target === 'agents-md' ? `${stem.toLowerCase()}-md` : settings?.get('name')?.text.trim() || stem;
  if (!target) reportUnusedSettings(markdown, ['name', 'description'], report);
  return {
    file,
    path: body.source.path,
    name,
    description: descriptionIn(settings),
    body: split(body),
    runtime: target ? runtimeOf(markdown, target, name, report) : undefined,
  };
}
