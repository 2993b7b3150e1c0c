import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '../../base/collections.js';
import { lineAt, type SourceFile, type Span } from '../../base/source-file.js';
import type { TextEdit } from '../../base/text-edit.js';
import type { Field } from '../../base/yaml/field.js';
import { parseYaml } from '../../base/yaml/parse.js';
import type { YamlNode } from '../../base/yaml/tree.js';
import type { Options, Output, Segment } from '../../compiler/model.js';
import { findFrontmatter } from '../../compiler/syntax.js';
import { splitGlobs } from '../../loading/globs.js';
import { yamlText } from '../../targets/shared/settings-text.js';
import { verbatimSettings } from '../../targets/shared/verbatim.js';
import { dataAt, nodeAt, type Path, pathTo, removeIn, setIn } from '../edit-yaml.js';
import { type Reason, unmapped } from '../unmapped.js';
import type { AgentSources } from './agent-sources.js';
import { withVarsKept } from './keep-vars.js';
import type { ReadOutput, ReadSetting } from './read-output.js';

/** A value to put in the manifest or, if it is undefined, a key to take out. */
export interface SettingEdit {
  readonly path: Path;
  readonly value: unknown;
  /** A new key goes in front of these, since the output has its settings in the manifest's order. */
  readonly before?: Path;
}

export interface SettingsMapping {
  readonly sources: AgentSources;
  readonly output: Output;
  readonly file: SourceFile;
  readonly target: { readonly name: string; readonly given: Field; readonly options: Options };
  /** Whether to keep the lines of a setting that promptc would type in another way. */
  readonly keepsTyping: boolean;
}

type Settings = ReadOutput['settings'];
type SettingSegment = Extract<Segment, { kind: 'setting' }>;

class SettingsMapper {
  readonly #mapping: SettingsMapping;
  readonly #root: YamlNode | undefined;
  readonly #optionsPath: Path;

  constructor(mapping: SettingsMapping) {
    const { sources, target } = mapping;
    this.#mapping = mapping;
    this.#root = parseYaml(sources.built.agent.at.source.text).root;
    this.#optionsPath = ['agents', sources.built.name, 'targets', target.name];
  }

  #refuse(key: string, reason: Reason): never {
    const { file } = this.#mapping;
    const line = file.text.split('\n').find((each) => each.trimStart().startsWith(key));
    throw unmapped(lineAt(file, line ? file.text.indexOf(line) : 0), reason);
  }

  #segmentOf(key: string): SettingSegment | undefined {
    return this.#mapping.output.segments
      .filter((segment) => segment.kind === 'setting')
      .find((segment) => segment.key.at(-1) === key && segment.key.length <= 2);
  }

  /** A value in the form that the manifest has it: a list that the output joins stays a list, and a var a var. */
  #asWritten(key: string, path: Path, old: unknown, value: unknown): unknown {
    const written = dataAt(this.#root, path);
    const { vars } = this.#mapping.sources.built.agent;
    const isJoined = Array.isArray(written) && typeof old === 'string' && typeof value === 'string';
    const isSpaced = isJoined && !key.match(/globs|applyTo/) && (written.join(' ') === old || !old.includes(','));
    const edited = isJoined ? value.split(isSpaced ? ' ' : ',') : value;
    return withVarsKept({ written, old, edited }, vars, (name) =>
      this.#refuse(key, { cause: `changes the value of \`${name}\``, place: vars.get(name)?.at }),
    );
  }

  /** In a map, only the entries that differ are edited. One that is inherited is removed with `null`. */
  #changed(key: string, path: Path, old: unknown, value: unknown, before: Path = []): SettingEdit[] {
    if (isDeepStrictEqual(old, value)) return [];
    if (value === undefined) return [{ path, value: nodeAt(this.#root, path) ? undefined : null }];
    if (!isRecord(old) || !isRecord(value)) return [{ path, value: this.#asWritten(key, path, old, value), before }];
    const names = Object.keys(value);
    return [...new Set([...names, ...Object.keys(old)])].flatMap((name, index) =>
      this.#changed(key, [...path, name], old[name], value[name], names.slice(index + 1)),
    );
  }

  /** Where the manifest gives a setting, unless that is in `verbatim`. */
  #writtenAt(key: string): Path | undefined {
    const { given } = this.#mapping.target;
    const segment = this.#segmentOf(key);
    const fields = [given.get('frontmatter')?.get(key), given.get('extra')?.get(key), given.get(key)];
    const isVerbatim = key in verbatimSettings(given);
    const place: Span | undefined =
      segment && !segment.isDefault && !isVerbatim ? segment.origin : fields.find(Boolean)?.at;
    return place?.source.path === this.#mapping.sources.manifest.source.path ? pathTo(this.#root, place) : undefined;
  }

  /** Options come first in the output, so a key that follows one of `extra` has to go there too. */
  #newPath(key: string, earlier: readonly Path[]): Path {
    const { options } = this.#mapping.target;
    const segment = this.#segmentOf(key);
    if (segment?.isDefault && !(key in options))
      this.#refuse(key, { cause: `changes \`${key}\`, which promptc works out`, place: segment.origin });
    if ('frontmatter' in options) return [...this.#optionsPath, 'frontmatter', key];
    const isOption = key in options && (segment || options[key]?.read || !earlier.length || key === 'description');
    const followsExtra = !segment && earlier.some((path) => path.at(-2) === 'extra');
    return [...this.#optionsPath, ...(isOption && !followsExtra ? [] : ['extra']), key];
  }

  #verbatimEdits(old: Settings, edited: Settings): SettingEdit[] {
    const { target, keepsTyping } = this.#mapping;
    const given = verbatimSettings(target.given);
    const needsTyping = (key: string, { value, typed }: ReadSetting): boolean =>
      key in given || (keepsTyping && typed !== old.get(key)?.typed && typed !== yamlText({ [key]: value }));
    const text = [...edited].map(([key, setting]) => (needsTyping(key, setting) && setting.typed) || '').join('');
    const isSame = [...old].every(([key, { typed }]) => !(key in given) || typed === edited.get(key)?.typed);
    const hasNew = [...edited].some(([key, setting]) => !(key in given) && setting.typed && needsTyping(key, setting));
    if (isSame && !hasNew) return [];
    const field = target.given.get('verbatim');
    return [
      { path: (field && pathTo(this.#root, field.at)) ?? [...this.#optionsPath, 'verbatim'], value: text || undefined },
    ];
  }

  /** A mirror has one entry in the manifest for all its files, so an edit of one cannot go there. */
  #refuseInMirror(source: string, old: Settings, edited: Settings): [] {
    const key = [...edited.keys(), ...old.keys()].find(
      (each) => !isDeepStrictEqual(old.get(each)?.value, edited.get(each)?.value),
    );
    const help = `make the change in ${source}, in that runtime's words, or in the mirror's options; then undo it here`;
    return key ? this.#refuse(key, { cause: `changes \`${key}\`, which promptc works out`, help }) : [];
  }

  edits(old: Settings, edited: Settings): SettingEdit[] {
    const { mirror } = this.#mapping.sources.built.agent;
    if (mirror) return this.#refuseInMirror(mirror.ref.path, old, edited);
    const keys = [...edited.keys()];
    const paths: Path[] = [];
    const verbatim = verbatimSettings(this.#mapping.target.given);
    const edits = [...new Set([...keys, ...old.keys()])].flatMap((key, index) => {
      const [before, after] = [old.get(key)?.value, edited.get(key)?.value];
      const written = this.#writtenAt(key);
      if (written) paths.push(written);
      if (isDeepStrictEqual(before, after) || (!written && key in verbatim)) return [];
      if (written) return this.#changed(key, written, before, after ?? undefined);
      if (after === undefined)
        this.#refuse(key, {
          cause: `removes \`${key}\`, which promptc always writes`,
          help: 'put it back, and pull again',
        });
      const path = this.#newPath(key, paths);
      paths.push(path);
      return [{ path, value: after, before: keys.slice(index + 1) }];
    });
    return [...edits, ...this.#verbatimEdits(old, edited)];
  }
}

/** An adopted source's frontmatter gives settings to the agent's other targets too, and they go back there. */
function mapAdoptedSettings(
  old: Settings,
  edited: Settings,
  { sources, output }: SettingsMapping,
): Map<string, TextEdit[]> {
  const edits = output.segments.flatMap((segment): [string, TextEdit[]][] => {
    const fragment = sources.fragmentAt(segment.origin);
    const block = fragment && findFrontmatter(fragment.source.text);
    if (segment.kind !== 'setting' || !block) return [];
    const key = segment.key.at(-1) ?? '';
    const value = edited.get(key)?.value;
    const field = fragment.data?.entries.find(({ at }) => at.start === segment.origin.start);
    if (!field || isDeepStrictEqual(old.get(key)?.value, value)) return [];
    const { source } = fragment;
    // A mirror's copy may do without the description.
    if (value === undefined && key === 'description' && output.mirrors) return [[key, []]];
    const globs = key === 'description' ? [] : [value ?? []].flat().flatMap((each) => splitGlobs(String(each)));
    // Cursor would take quotes as a part of the globs.
    if (field.key === 'globs' && field.text && globs.length) return [[key, [{ at: field.at, text: globs.join(',') }]]];
    const written = globs.length ? (field.text ? globs.join(',') : globs) : value;
    const yaml = source.text.slice(block.yaml.start, block.yaml.end);
    const text = value === undefined ? removeIn(yaml, [field.key]) : setIn(yaml, [field.key], written);
    return [[key, [{ at: { source, ...block.yaml }, text }]]];
  });
  return new Map(edits);
}

/** Puts edited, added and removed settings back where they were written, or where the manifest would have them. */
export function mapSettings(
  old: Settings,
  edited: Settings,
  mapping: SettingsMapping,
): { texts: TextEdit[]; settings: SettingEdit[] } {
  if (isDeepStrictEqual(old, edited)) return { texts: [], settings: [] };
  const adopted = mapAdoptedSettings(old, edited, mapping);
  const others = (settings: Settings): Settings => new Map([...settings].filter(([key]) => !adopted.has(key)));
  return {
    texts: [...adopted.values()].flat(),
    settings: new SettingsMapper(mapping).edits(others(old), others(edited)),
  };
}
