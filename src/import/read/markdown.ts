import { basename, dirname } from 'node:path';
import type { Report } from '../../base/diagnostic.js';
import { listOf } from '../../base/wording.js';
import type { Field } from '../../base/yaml/field.js';
import { cutByComment } from '../../base/yaml/values.js';
import { placeOf, type ReadableTarget, runtimeByPath, runtimeBySettings, stemOf } from '../../targets/detect.js';
import { optionsFrom } from '../../targets/shared/read-options.js';
import { reportComments } from './comments.js';
import { readFrontmatter, type SettingsAndBody } from './frontmatter.js';
import { kebabName } from './names.js';
import { type Original, type Runtime, spanFrom } from './original.js';
import type { Reader } from './reader.js';
import { split } from './split.js';

export interface MarkdownFile extends SettingsAndBody {
  readonly file: string;
  /** Absent for a plain prompt. */
  readonly reading: ReadableTarget | undefined;
}

function hasNameSetting(reading: ReadableTarget | undefined): boolean {
  return reading?.kind === 'named' || reading?.kind === 'folder';
}

export function readMarkdown(file: string, reader: Reader): MarkdownFile | undefined {
  const source = reader.source(file);
  if (!source) return undefined;
  const reading = runtimeByPath(file);
  if (reading?.kind === 'instructions') return { file, settings: undefined, body: spanFrom(source, 0), reading };
  const parts = readFrontmatter(source, reader.report);
  if (!parts) return undefined;
  if (parts.settings) return { file, ...parts, reading: reading ?? runtimeBySettings(parts.settings) };
  // Such a runtime skips a file with no frontmatter, so it is a note that is kept among the agents.
  return { file, ...parts, reading: hasNameSetting(reading) ? undefined : reading };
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

function runtimeOf({ file, settings }: MarkdownFile, reading: ReadableTarget, name: string, report: Report): Runtime {
  const place = placeOf(file);
  const others = (settings?.entries ?? []).filter(
    ({ key, node }) =>
      node.kind !== 'scalar' || (key !== 'description' && !(hasNameSetting(reading) && key === 'name')),
  );
  return {
    target: reading.target,
    reading,
    name: reading.kind === 'named' ? name : undefined,
    options: optionsFrom(others, reading.target, reading.options, report),
    isInPlace: place !== undefined,
    usualPath: place?.path ?? reading.defaultPath(reading.kind === 'folder' ? kebabName(name) : stemOf(file, reading)),
  };
}

function nameOf({ file, settings, reading }: MarkdownFile): string {
  const stem = reading?.kind === 'folder' ? basename(dirname(file)) : stemOf(file, reading);
  return reading?.kind === 'instructions' ? `${stem.toLowerCase()}-md` : settings?.get('name')?.text.trim() || stem;
}

function descriptionIn(settings: Field | undefined): string | undefined {
  const field = settings?.entries.find(({ key }) => key === 'description');
  if (!field || (field.isNull && field.text)) return undefined;
  return (field.text + cutByComment(field)).trim() || undefined;
}

/** One file as an agent: a runtime's own file, or else a plain prompt. */
export function originalOf(markdown: MarkdownFile, report: Report): Original {
  const { file, settings, body, reading } = markdown;
  const name = nameOf(markdown);
  if (!reading) reportUnusedSettings(markdown, ['name', 'description'], report);
  const description = descriptionIn(settings);
  const runtime = reading && runtimeOf(markdown, reading, name, report);
  if (runtime) reportComments({ ...body, start: 0, end: body.start }, [description, runtime.options.verbatim], report);
  return { file, path: body.source.path, name, description, body: split(body), runtime };
}
