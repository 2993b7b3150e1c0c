import { hashOf } from '../base/hash.js';
import { compareNaturally } from '../base/order.js';
import type { Attachment, BuiltAgent } from '../compiler/index.js';

export const LOCK_VERSION = 1;

export interface LockedFile {
  readonly path: string;
  readonly hash: string;
  /** The hash covers only promptc's block in the file. */
  readonly managed?: true | undefined;
}

export interface LockedText {
  readonly file: string;
  readonly section: string;
  /** Of the emitted text. */
  readonly hash: string;
  readonly tokens: number;
}

export interface LockedFragment extends LockedText {
  /** Its index in system_prompt.md, or null if only other flags or targets bring it in. */
  readonly position: number | null;
  /** In UTF-16 code units. Lengths, unlike offsets, let an edit change one line of the lock. */
  readonly length: number;
}

export interface LockedAttachment extends LockedText {
  readonly schemaHash?: string | undefined;
}

export interface LockedAgent {
  readonly tokens: number;
  readonly separator: string;
  /** system_prompt.md, then the others by path. */
  readonly outputs: readonly LockedFile[];
  readonly fragments: readonly LockedFragment[];
  readonly tools: readonly LockedAttachment[];
  readonly reminders: readonly LockedAttachment[];
}

export interface Lock {
  readonly agents: ReadonlyMap<string, LockedAgent>;
  /** Originals that `import` read, and that a build may therefore replace. */
  readonly imported: readonly LockedFile[];
}

export const EMPTY_LOCK: Lock = { agents: new Map(), imported: [] };

/** Git may have turned LF into CRLF, which is no change. */
export function contentHash(text: string): string {
  return hashOf(text.includes('\r') ? text.replaceAll('\r\n', '\n') : text);
}

export function lockAgent(built: BuiltAgent, hash: (text: string) => string): LockedAgent {
  const positions = new Map(built.prompt.placed.map(({ fragment }, index) => [fragment, index]));
  const [prompt = [], ...others] = built.outputs.map(({ path, content, managed }) => [
    { path, hash: hash(content), managed: managed && (true as const) },
  ]);
  const lockAttachment =
    (kind: string) =>
    ({ name, declared, text, tokens }: Attachment): LockedAttachment => ({
      file: declared.ref.path,
      section: `${kind}:${name}`,
      hash: hash(text),
      tokens,
      schemaHash: declared.schemaFile && hash(JSON.stringify(declared.schema)),
    });
  return {
    tokens: built.tokens,
    separator: built.agent.separator,
    outputs: [...prompt, ...others.flat().sort((a, b) => compareNaturally(a.path, b.path))],
    fragments: built.fragments.map((fragment) => ({
      file: fragment.listed.ref.path,
      section: fragment.listed.section,
      hash: hash(fragment.text),
      tokens: built.weights.get(fragment) ?? 0,
      position: positions.get(fragment) ?? null,
      length: fragment.text.length,
    })),
    tools: built.tools.map(lockAttachment('tool')),
    reminders: built.reminders.map(lockAttachment('reminder')),
  };
}

export function isSameAgent(a: LockedAgent | undefined, b: LockedAgent | undefined): boolean {
  return a === b || (a?.tokens === b?.tokens && JSON.stringify(a) === JSON.stringify(b));
}

function block(open: string, lines: readonly string[], close: string, indent: string): string {
  return lines.length ? `${open}\n${indent}  ${lines.join(`,\n${indent}  `)}\n${indent}${close}` : open + close;
}

function listText(items: readonly unknown[], indent: string): string {
  return block(
    '[',
    items.map((item) => JSON.stringify(item)),
    ']',
    indent,
  );
}

/** One line for each file and fragment, so that the lock reads and merges well in git. */
export function lockText({ agents, imported }: Lock): string {
  const agentText = ([name, agent]: [string, LockedAgent]): string => {
    const fields = Object.entries(agent).map(
      ([key, value]) => `"${key}": ${Array.isArray(value) ? listText(value, '      ') : JSON.stringify(value)}`,
    );
    return `${JSON.stringify(name)}: ${block('{', fields, '}', '    ')}`;
  };
  const sorted = [...agents].sort(([a], [b]) => compareNaturally(a, b));
  const fields = [`"version": ${LOCK_VERSION}`, `"agents": ${block('{', sorted.map(agentText), '}', '  ')}`];
  if (imported.length)
    fields.push(
      `"imported": ${listText(
        imported.toSorted((a, b) => compareNaturally(a.path, b.path)),
        '  ',
      )}`,
    );
  return `${block('{', fields, '}', '')}\n`;
}
