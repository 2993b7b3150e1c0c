// A mirror's copy for another runtime is often typed by hand, or by a formatter. How its settings are typed is no edit.
import { isDeepStrictEqual } from 'node:util';
import { parse, TomlError } from 'smol-toml';
import { toData } from '../base/yaml/tree.js';
import { type Output, withoutBlankLines } from '../compiler/model.js';
import { findFrontmatter, parseLooseYaml } from '../compiler/syntax.js';
import { splitGlobs } from '../loading/globs.js';
import { runtimeByPath } from '../targets/detect.js';
import { RULE_DIALECTS } from '../targets/meaning/loading.js';

const LISTS = ['globs', 'paths', 'applyTo', 'tools', 'disallowedTools'];

/** The spellings that promptc gives `src/**`, where runtimes differ on whether it counts from the root. */
const ONE_FOLDER = /^(?:\*\*\/)?([^/*]+)\/\*\*(?:\/\*)?$/;

interface Parts {
  /** The frontmatter, and the blank lines after it. */
  readonly head: string;
  readonly body: string;
  readonly end: string;
  /** Absent if they cannot be read. */
  readonly settings: Map<string, unknown> | undefined;
}

function meaningOf(key: string, value: unknown): unknown {
  if (LISTS.includes(key) && (typeof value === 'string' || Array.isArray(value)))
    return [value]
      .flat()
      .flatMap((item) => splitGlobs(String(item)))
      .map((item) => item.replace(ONE_FOLDER, '$1/**'));
  return typeof value === 'string' ? value.trim() : value;
}

function meaningsOf(settings: object): Map<string, unknown> {
  const isSaid = ([key, value]: [string, unknown]): boolean =>
    value !== null && value !== '' && !(key === 'alwaysApply' && value === false);
  return new Map(
    Object.entries(settings)
      .filter(isSaid)
      .map(([key, value]) => [key, meaningOf(key, value)]),
  );
}

function partsOf(text: string): Parts {
  const block = findFrontmatter(text);
  const bodyStart = block?.opener.start === 0 && typeof block.bodyStart === 'number' ? block.bodyStart : 0;
  const { root } = parseLooseYaml(block && bodyStart ? text.slice(block.yaml.start, block.yaml.end) : '');
  const { start, end } = withoutBlankLines(text.slice(bodyStart));
  return {
    head: text.slice(0, bodyStart + start),
    body: text.slice(bodyStart + start, bodyStart + end),
    end: text.slice(bodyStart + end),
    settings: root && meaningsOf(toData(root) ?? {}),
  };
}

function isSameToml(text: string, built: string): boolean {
  try {
    return isDeepStrictEqual(meaningsOf(parse(text)), meaningsOf(parse(built)));
  } catch (error) {
    if (error instanceof TomlError) return false;
    throw error;
  }
}

/** The text with the settings and outer blank lines of `built`, as far as they mean the same. Other outputs are exact. */
export function asBuilt(text: string, { mirrors, dataFormat, path, content }: Output, built: string = content): string {
  if (!mirrors?.isTranslated || text === built) return text;
  if (dataFormat) return dataFormat.language === 'toml' && isSameToml(text, built) ? built : text;
  const [own, usual] = [partsOf(text), partsOf(built)];
  // Only Cursor loads a rule by its description.
  const { ways } = RULE_DIALECTS[runtimeByPath(`/${path}`)?.target ?? ''] ?? {};
  if (ways && !ways.request && !own.settings?.has('description')) usual.settings?.delete('description');
  const isSame = own.settings !== undefined && isDeepStrictEqual(own.settings, usual.settings);
  return (isSame ? usual.head : own.head) + own.body + usual.end;
}
