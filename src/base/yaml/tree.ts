import type { DiagnosticCode } from '../codes.js';
import type { Report } from '../diagnostic.js';
import type { Range, SourceFile } from '../source-file.js';
import { rename } from '../suggest.js';

export interface YamlScalar extends Range {
  readonly kind: 'scalar';
  readonly value: string | number | boolean | null;
  /** As typed: `1.10` stays `1.10`. */
  readonly text: string;
}

export interface YamlPair {
  readonly key: YamlScalar;
  readonly value: YamlNode;
}

/** YAML with aliases and merge keys resolved. It is plain JSON, so that it can be cached. */
export type YamlNode =
  | YamlScalar
  | (Range & { readonly kind: 'list'; readonly items: readonly YamlNode[] })
  | (Range & { readonly kind: 'map'; readonly pairs: readonly YamlPair[] });

/** A problem that does not know its file yet. */
export interface YamlProblem extends Range {
  readonly message: string;
  readonly help?: string | undefined;
  readonly code?: DiagnosticCode;
  /** The name at this place, and what it is safe to put there. */
  readonly slip?: { readonly typed: string; readonly meant: string | undefined } | undefined;
}

export interface ParsedYaml {
  /** Absent if nothing usable could be read. */
  readonly root?: YamlNode | undefined;
  readonly problems: readonly YamlProblem[];
}

export function reportYamlProblems(
  problems: readonly YamlProblem[],
  source: SourceFile,
  code: DiagnosticCode,
  report: Report,
): void {
  for (const { start, end, message, help, slip, ...problem } of problems) {
    const at = { source, start, end };
    report({
      code: problem.code ?? code,
      at,
      message,
      help,
      fix: slip && rename({ value: slip.typed, at }, slip.meant),
    });
  }
}

export function toData(node: YamlNode): unknown {
  // JSON drops the sign of a zero, so a cached tree has it only in the text.
  if (node.kind === 'scalar') return node.value === 0 && node.text.startsWith('-') ? -0 : node.value;
  if (node.kind === 'list') return node.items.map(toData);
  return Object.fromEntries(node.pairs.map(({ key, value }) => [key.text, toData(value)]));
}

export function pairOf(node: YamlNode | undefined, key: string): YamlPair | undefined {
  return node?.kind === 'map' ? node.pairs.find((pair) => pair.key.text === key) : undefined;
}
