import type { Severity } from '../../base/codes.js';
import { codeTest } from '../../base/markdown/code.js';
import { outlineOf } from '../../base/markdown/outline.js';
import type { Located, Range } from '../../base/source-file.js';
import type { TargetContext } from '../../compiler/model.js';
import { SourceMap } from '../../compiler/model.js';
import { byDefault, type Setting, type Settings } from './settings-text.js';

/** The `name` option, else the agent's name. */
export function nameOf({ agent, options }: TargetContext): Setting<string> {
  return options.get('name')?.located ?? byDefault(agent.mirror?.called ?? agent.name, agent.at);
}

export function requireName(context: TargetContext, pattern: RegExp, rule: string): Setting<string> {
  const name = nameOf(context);
  const { value, at } = name;
  if (!pattern.test(value)) {
    const message = `${context.options.key} does not accept the name \`${value}\``;
    context.report({
      code: 'target-invalid',
      at,
      message,
      help: `${rule}: rename the agent, or set the target's \`name\``,
    });
  }
  return name;
}

/** The `description` option, else the agent's. */
export function descriptionOf({ agent, options }: TargetContext): Located<string> | undefined {
  const description = options.get('description')?.located ?? agent.description;
  return description?.value.trim() ? { ...description, value: description.value.trim() } : undefined;
}

/** For a runtime that needs no description. */
export function descriptionSetting(context: TargetContext): Settings {
  const description = descriptionOf(context);
  return description ? { description } : {};
}

export function requireDescription(context: TargetContext): Setting<string> {
  const { options, report } = context;
  const description = descriptionOf(context);
  if (!description) {
    report({
      code: 'target-invalid',
      at: options.keyAt,
      message: `${options.key} needs a description`,
      help: 'give the agent a `description`',
    });
  }
  return description ?? byDefault('', options.keyAt);
}

/** Warns of a file whose name its runtime passes over. */
export function requireSuffix({ path, options, report }: TargetContext, runtime: string, suffix: string): void {
  if (path.endsWith(suffix)) return;
  report({
    code: 'target-invalid',
    severity: 'warning',
    at: options.get('path')?.at ?? options.keyAt,
    message: `${runtime} does not load ${path}`,
    help: `end its name in ${suffix}`,
  });
}

export function rangesOf(text: string, pattern: RegExp): Range[] {
  return Array.from(text.matchAll(pattern), (match) => ({ start: match.index, end: match.index + match[0].length }));
}

interface UnsafeText {
  readonly severity: Severity;
  /** The message, given the text. */
  readonly effect: (text: string) => string;
  readonly help: string;
}

/** Reports, at its source, literal text that the runtime would not take literally and offers no escape for. */
export function reportUnsafeText(
  { prompt, options, report }: TargetContext,
  ranges: readonly Range[],
  unsafe: UnsafeText,
): void {
  const index = ranges.length ? new SourceMap(prompt.segments) : undefined;
  for (const range of ranges) {
    const [first] = index?.slice(range.start, range.end) ?? [];
    if (!first || first.kind === 'placeholder') continue;
    report({
      code: 'target-invalid',
      severity: unsafe.severity,
      at: first.origin ?? options.keyAt,
      message: unsafe.effect(prompt.text.slice(range.start, Math.min(range.end, range.start + 60))),
      related: first.kind === 'var' ? [{ at: first.definedAt, message: 'the text is in this value' }] : [],
      help: unsafe.help,
    });
  }
}

/** The matches that are in no code span or code block. */
export function rangesInProse(text: string, pattern: RegExp): Range[] {
  const ranges = rangesOf(text, pattern);
  if (!ranges.length) return [];
  const isCode = codeTest(text, outlineOf(text));
  return ranges.filter(({ start }) => !isCode(start));
}
