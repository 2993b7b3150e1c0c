import { isUtf8 } from 'node:buffer';
import * as v from 'valibot';
import type { Frozen } from '../../base/collections.js';
import { hashOf } from '../../base/hash.js';
import { type Ask, askOnce, type Query } from '../../base/memo.js';
import { compareNaturally } from '../../base/order.js';
import {
  type Attachment,
  type BuiltAgent,
  type ListedFragment,
  type Output,
  ofKind,
  TEXT_KINDS,
  type TextKind,
} from '../../compiler/model.js';
import { attachmentLogic, fragmentLogicLines, inputsOf, itemLogic } from './logic.js';
import { agentLines, END_OF_LIST, type OwnedPaths } from './paths-lock.js';

/** The format that each value of the manifest's `lock` gives. */
export const LOCK_VERSIONS = { full: 1, paths: 2 } as const;

/** Longer logic is locked by its hash, like any other text, so that the lock stays readable. */
const MAX_INLINE_LOGIC = 400;

// Entries are compared as JSON, so the keys of these schemas must be in the order in which `lockAgent` writes them.
const count = v.custom<number>(Number.isSafeInteger);

export const blockName = v.union([v.literal(true), v.string()]);

export const lockedFile = v.object({
  path: v.string(),
  hash: v.string(),
  /** The hash covers only a block of the file: the one of this name, or the one that has none. */
  managed: v.optional(blockName),
});

/** What logic.ts says of an item or an input: its text if that is short, else its hash, or neither if it has none. */
const lockedLogic = v.object({ logic: v.optional(v.string()), logicHash: v.optional(v.string()) });

const textEntries = {
  file: v.string(),
  section: v.string(),
  /** Of the emitted text. */
  hash: v.string(),
  tokens: count,
  /** Of the text with its tags and all its branches, if it has run-time logic. */
  branchesHash: v.optional(v.string()),
};

const lockedFragment = v.object({
  ...textEntries,
  /** Its index in system_prompt.md, or null if only other flags or targets bring it in. */
  position: v.nullable(count),
  /** In UTF-16 code units. Lengths, unlike offsets, let an edit change one line of the lock. */
  length: count,
  ...lockedLogic.entries,
});

const lockedAttachment = v.object({ ...textEntries, schemaHash: v.optional(v.string()), ...lockedLogic.entries });

export const lockedAgent = v.object({
  tokens: count,
  separator: v.string(),
  /** system_prompt.md if there is one, then the others by path. */
  outputs: v.array(lockedFile),
  fragments: v.array(lockedFragment),
  tools: v.array(lockedAttachment),
  reminders: v.array(lockedAttachment),
  templates: v.optional(v.array(lockedAttachment)),
  messages: v.optional(v.array(lockedAttachment)),
  /** Each `section` is `flag:NAME` or `placeholder:NAME`. */
  inputs: v.optional(v.array(v.object({ section: v.string(), ...lockedLogic.entries }))),
});

export type LockedFile = Frozen<v.InferOutput<typeof lockedFile>>;
export type LockedLogic = Frozen<v.InferOutput<typeof lockedLogic>>;
export type LockedFragment = Frozen<v.InferOutput<typeof lockedFragment>>;
export type LockedAttachment = Frozen<v.InferOutput<typeof lockedAttachment>>;
export type LockedAgent = Frozen<v.InferOutput<typeof lockedAgent>>;

export interface Lock {
  readonly agents: ReadonlyMap<string, LockedAgent>;
  /** Present in format 2, which has no `agents`. */
  readonly paths?: OwnedPaths | undefined;
  /** Originals that `import` read, and that a build may therefore replace. */
  readonly imported: readonly LockedFile[];
}

/** A built agent with its entry in the lock. */
export interface Snapshot {
  readonly built: BuiltAgent;
  readonly locked: LockedAgent;
}

export const EMPTY_LOCK: Lock = { agents: new Map(), imported: [] };

/** Git may have turned LF into CRLF, which is no change. */
export function contentHash(text: string, hash: (text: string) => string = hashOf): string {
  return hash(text.includes('\r') ? text.replaceAll('\r\n', '\n') : text);
}

/** A side file that is not text is hashed as bytes, since decoding it would hide changes. */
export function lockedHashOf({ content, copy }: Output, hash: (text: string) => string = contentHash): string {
  return copy && !isUtf8(copy.bytes) ? hashOf(copy.bytes) : hash(content);
}

/** The agent's system_prompt.md. With `outDir: null` it has none. */
export function promptFileOf(name: string, outputs: readonly LockedFile[]): LockedFile | undefined {
  return `/${outputs[0]?.path}`.endsWith(`/${name}/system_prompt.md`) ? outputs[0] : undefined;
}

/** A source's path, spelt so that it does not depend on where a package is installed. */
function portablePath({ layer, name, path }: ListedFragment['ref']): string {
  return layer.packagePath ? `${layer.packagePath}/${name}` : path;
}

export function lockAgent(built: BuiltAgent, hash: (text: string) => string): LockedAgent {
  const positions = new Map(built.prompt.placed.map(({ fragment }, index) => [fragment, index]));
  const files = built.outputs.map((output) => ({
    path: output.path,
    hash: lockedHashOf(output, hash),
    managed: output.managed?.name,
  }));
  const prompt = files.splice(0, promptFileOf(built.name, files) ? 1 : 0);
  const lockLogic = (logic: string): LockedLogic => {
    if (!logic) return {};
    return logic.length > MAX_INLINE_LOGIC ? { logicHash: hash(logic) } : { logic };
  };
  const lockAttachment = (attachment: Attachment): LockedAttachment => {
    const { kind, name, declared, text, template, tokens } = attachment;
    return {
      file: portablePath(declared.ref),
      section: `${kind}:${name}`,
      hash: hash(text),
      tokens,
      branchesHash: template && hash(template.text),
      schemaHash: declared.schemaSource && hash(JSON.stringify(declared.schema)),
      ...lockLogic(attachmentLogic(attachment, built.agent).text),
    };
  };
  const [tools = [], reminders = [], templates = [], messages = []] = TEXT_KINDS.map((kind) =>
    ofKind(kind, built.attachments).map(lockAttachment),
  );
  const locked: LockedAgent = {
    tokens: built.tokens,
    separator: built.agent.separator,
    outputs: [...prompt, ...files.sort((a, b) => compareNaturally(a.path, b.path))],
    fragments: built.fragments.map((fragment) => ({
      file: portablePath(fragment.listed.ref),
      section: fragment.listed.section,
      hash: hash(fragment.text),
      tokens: built.weights.get(fragment) ?? 0,
      branchesHash: fragment.template && hash(fragment.template.text),
      position: positions.get(fragment) ?? null,
      length: fragment.text.length,
      ...lockLogic(fragmentLogicLines(fragment).join('\n')),
    })),
    tools,
    reminders,
    ...(templates.length > 0 && { templates }),
    ...(messages.length > 0 && { messages }),
  };
  const inputs = inputsOf(built).flatMap(({ kind, name, logic }) =>
    logic ? [{ section: `${kind}:${name}`, ...lockLogic(logic) }] : [],
  );
  return inputs.length ? { ...locked, inputs } : locked;
}

export function lockedOfKind(kind: TextKind, agent: LockedAgent | undefined): readonly LockedAttachment[] {
  return agent?.[`${kind}s`] ?? [];
}

/** In the order of `textsOf`. */
export function itemsOf(agent: LockedAgent): LockedAttachment[] {
  return [...agent.fragments, ...TEXT_KINDS.flatMap((kind) => lockedOfKind(kind, agent))];
}

/** The texts that the lock holds only as a `logicHash`. */
export function hashedLogicOf(built: BuiltAgent, locked: LockedAgent): string[] {
  if (![...itemsOf(locked), ...(locked.inputs ?? [])].some(({ logicHash }) => logicHash)) return [];
  const texts = [...itemLogic(built).map(({ text }) => text), ...inputsOf(built).map(({ logic }) => logic)];
  return texts.filter(({ length }) => length > MAX_INLINE_LOGIC);
}

export function isSameLogic(a: LockedLogic | undefined, b: LockedLogic | undefined): boolean {
  return a?.logic === b?.logic && a?.logicHash === b?.logicHash;
}

/** Whether a stored entry still describes the agent. An empty list of inputs says the same as none. */
export function isSameAgent(fresh: LockedAgent | undefined, stored: LockedAgent | undefined): boolean {
  if (!fresh || !stored || fresh === stored) return fresh === stored;
  const textOf = (agent: LockedAgent): string => JSON.stringify({ ...agent, inputs: agent.inputs ?? [] });
  return fresh.tokens === stored.tokens && textOf(fresh) === textOf(stored);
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
const AGENT_TEXT: Query<LockedAgent, string> = {
  compute(agent) {
    const fields = Object.entries(agent).map(
      ([key, value]) => `"${key}": ${Array.isArray(value) ? listText(value, '      ') : JSON.stringify(value)}`,
    );
    return block('{', fields, '}', '    ');
  },
};

export function lockText({ agents, paths, imported }: Lock, ask: Ask = askOnce): string {
  const sorted = [...agents].sort(([a], [b]) => compareNaturally(a, b));
  const entries = paths
    ? [...[...paths].map(([name, own]) => agentLines(name, own)), `"${END_OF_LIST}": null`]
    : sorted.map(([name, agent]) => `${JSON.stringify(name)}: ${ask(AGENT_TEXT, agent)}`);
  const fields = [
    `"version": ${LOCK_VERSIONS[paths ? 'paths' : 'full']}`,
    `"agents": ${block('{', entries, '}', '  ')}`,
  ];
  if (imported.length)
    fields.push(
      `"imported": ${listText(
        imported.toSorted((a, b) => compareNaturally(a.path, b.path)),
        '  ',
      )}`,
    );
  return `${block('{', fields, '}', '')}\n`;
}
