import type { Report } from '../../base/diagnostic.js';
import { type Range, type Span, textOf } from '../../base/source-file.js';
import type { Field } from '../../base/yaml/field.js';
import type { YamlNode, YamlScalar } from '../../base/yaml/tree.js';
import { parseSnippet } from '../1-parse/fragment/parse.js';
import type { Unfilled } from '../model/agent.js';
import type { AgentSpec, Manifest } from '../model/manifest.js';
import { nodesOf, type PlaceholderNode, type RootNode } from '../model/tree.js';
import { variableFor } from './conditions.js';
import { needsEscape, recognize, type Vocabulary, vocabularyOf } from './recognize.js';
import { nameDeclaredInTag, recognizeForeign } from './recognize-foreign.js';

/** A description is prose. The values inside a map hold commands and patterns, with syntax of their own. */
type Place = 'prose' | 'setting' | 'nested';

const OPENER = /\{[{%]|<<|\$[<{]/;
const ONLY_A_NAME = /^\{\{\s*(\w+)\s*\}\}$/;

export function mayHoldPlaceholder(text: string): boolean {
  return OPENER.test(text);
}

/** Where a range of a value was typed. Quotes, escapes and folded lines shift it, so it is found by its text. */
function spanIn(text: string, { start, end }: Range, at: Span): Span {
  const typed = text.slice(start, end);
  const pieces = textOf(at).split(typed);
  const count = text.slice(0, start).split(typed).length;
  const offset = at.start + pieces.slice(0, count).join(typed).length;
  return count < pieces.length ? { source: at.source, start: offset, end: offset + typed.length } : at;
}

/** Fills one agent's vars into text that is not a fragment. Each value keeps its place in the file. */
export class SettingsFiller {
  readonly unfilled: Unfilled[] = [];
  /** Every name that was asked for. */
  readonly names = new Set<string>();
  readonly #agent: AgentSpec;
  readonly #manifest: Manifest;
  readonly #report: Report;
  /** False where a program gives values, which a default would silently override. */
  readonly #takesDefaults: boolean;

  constructor(agent: AgentSpec, manifest: Manifest, report: Report, takesDefaults: boolean) {
    this.#agent = agent;
    this.#manifest = manifest;
    this.#report = report;
    this.#takesDefaults = takesDefaults;
  }

  text(text: string, at: Span, place: Place): string {
    if (!mayHoldPlaceholder(text)) return text;
    const vocabulary = vocabularyOf(this.#agent, this.#manifest);
    const { tree } = parseSnippet(text);
    this.#refuseLogic(tree, at, vocabulary);
    let [filled, done] = ['', 0];
    for (const node of nodesOf(tree, 'placeholder').filter((each) => this.#counts(each, place))) {
      const reading = recognize(node, vocabulary);
      const span = spanIn(text, node, at);
      if (node.isEscaped) {
        if (needsEscape(reading)) [filled, done] = [filled + text.slice(done, node.start - 1), node.start];
        continue;
      }
      this.names.add(node.name);
      if (reading.kind === 'placeholder')
        [filled, done] = [filled + text.slice(done, node.start) + this.#valueOf(node, span), node.end];
      else if (reading.kind !== 'text') this.unfilled.push({ ...reading, node, at: span });
    }
    return filled + text.slice(done);
  }

  /** A setting has no logic, so a tag or an expression that reads the project's names would be written as it is. */
  #refuseLogic(tree: RootNode, at: Span, vocabulary: Vocabulary): void {
    const { text } = tree.source;
    const isText = (name: string | undefined): boolean => !name || this.#manifest.literal.has(name);
    const tags = [...text.matchAll(/(?<!\\)\{%[^%]{1,500}%\}/g)]
      .filter(([tag]) => !isText(nameDeclaredInTag(tag, vocabulary)))
      .map(({ 0: tag, index: start }) => ({ start, end: start + tag.length }));
    const braces = nodesOf(tree, 'foreign').filter(
      (node) => !node.isEscaped && !textOf(node).startsWith('$') && !isText(recognizeForeign(node, vocabulary).name),
    );
    const [first] = [...tags, ...braces];
    if (!first) return;
    this.#report({
      code: 'tag-invalid',
      at: spanIn(text, first, at),
      message: `a setting has no logic, so \`${text.slice(first.start, first.end)}\` would be written as it is`,
      help: 'write `{{NAME}}`, and give each agent its own var; if it is plain text, list the name under `literal`',
    });
  }

  node(field: Field, place: Place): YamlNode {
    const { node } = field;
    if (node.kind === 'scalar') return this.#scalar(field, node, place);
    if (node.kind === 'list') {
      const items = field.items.flatMap((item) => {
        const filled = this.node(item, place);
        return filled.kind === 'list' && item.node.kind === 'scalar' ? filled.items : filled;
      });
      return { ...node, items };
    }
    const { entries } = field;
    const pairs = node.pairs.map(({ key, value }, index) => {
      const entry = entries[index];
      return { key, value: entry ? this.node(entry, key.text === 'description' ? 'prose' : 'nested') : value };
    });
    return { ...node, pairs };
  }

  /** A value that is only a var takes its list. Without quotes, it also takes its number, or true or false. */
  #scalar({ at }: Field, node: YamlScalar, place: Place): YamlNode {
    if (!mayHoldPlaceholder(node.text)) return node;
    const name = ONLY_A_NAME.exec(node.text)?.[1] ?? '';
    const items = place === 'prose' || this.#manifest.literal.has(name) ? undefined : this.#agent.vars.get(name)?.items;
    if (items) {
      this.names.add(name);
      return { kind: 'list', items: items.map((item) => item.node), start: node.start, end: node.end };
    }
    const text = this.text(node.text, at, place);
    if (!name || !textOf(at).startsWith('{')) return { ...node, text, value: text };
    const isNumber = Number.isFinite(Number(text)) && String(Number(text)) === text;
    return { ...node, text, value: isNumber ? Number(text) : /^(?:true|false)$/.test(text) ? text === 'true' : text };
  }

  /** Outside prose `${NAME}` belongs to the runtime or to a shell, unless a plain setting names a var with it. */
  #counts({ name, spelling }: PlaceholderNode, place: Place): boolean {
    if (this.#manifest.literal.has(name)) return false;
    if (place === 'nested' || spelling !== '${NAME}') return place !== 'nested' || spelling === '{{NAME}}';
    const { targets, vars } = this.#agent;
    const isRuntimes = targets.some((use) => this.#manifest.targets.get(use.name)?.runtimeVariables?.includes(name));
    return vars.has(name) || (place === 'prose' && !isRuntimes);
  }

  #valueOf(node: PlaceholderNode, at: Span): string {
    const { name } = node;
    const variable = variableFor(name, this.#agent);
    const usual = this.#takesDefaults ? this.#agent.placeholders.get(name)?.default : undefined;
    const flag = this.#agent.flags.get(name);
    if (flag && !flag.isRuntime) return String(flag.default);
    if (variable?.items) {
      const help = `a setting that takes a list may be \`{{${name}}}\` and nothing else`;
      this.#report({ code: 'tag-invalid', at, message: `\`${name}\` is a list`, help });
    } else if (variable || usual !== undefined) return variable?.value ?? usual ?? '';
    else {
      this.#report({
        code: 'placeholder-unsupported',
        at,
        message: `\`${name}\` is given only at run time, and this text is fixed by the build`,
        help: `fill it under \`vars\`${this.#takesDefaults ? ', or give it a `default` under `placeholders`' : ''}; if it is plain text, put a backslash before it`,
      });
    }
    return textOf(node);
  }
}

export interface FilledAgent extends Pick<SettingsFiller, 'unfilled' | 'names'> {
  readonly agent: AgentSpec;
}

function filledOptions(options: Field, filler: SettingsFiller): Field {
  const { node, entries } = options;
  if (node.kind !== 'map') return options;
  const pairs = node.pairs.map(({ key, value }, index) => {
    const option = key.text === 'verbatim' ? undefined : entries[index];
    return { key, value: option ? filler.node(option, key.text === 'description' ? 'prose' : 'setting') : value };
  });
  return options.withNode({ ...node, pairs });
}

/** The agent with vars filled into its description and its targets' options, before those are validated. */
export function fillSettings(agent: AgentSpec, manifest: Manifest, report: Report): FilledAgent {
  const filler = new SettingsFiller(agent, manifest, report, true);
  const { unfilled, names } = filler;
  const written = agent.description;
  const description = written && { ...written, value: filler.text(written.value, written.at, 'prose') };
  const targets = agent.targets.map((use) => ({ ...use, options: filledOptions(use.options, filler) }));
  return { agent: { ...agent, description, targets }, unfilled, names };
}
