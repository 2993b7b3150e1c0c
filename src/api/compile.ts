import type { Root } from 'mdast';
import * as v from 'valibot';
import type { Diagnostic, SourceLocation } from '../base/diagnostic.js';
import { PLAIN_OBJECT, parseOptions } from '../base/options.js';
import { type Options, PROJECT_OPTIONS } from './context/options.js';
import { openProject } from './context/project.js';
import { failureOf } from './context/results.js';

export interface CompileOptions extends Options {
  /** Compile these, by path, instead of the disk. `config` is then the manifest's path among them. */
  readonly files?: { readonly [path: string]: string | Uint8Array } | undefined;
}

const CONTENT = v.union([v.string(), v.instance(Uint8Array)], 'a string or bytes');
const FILES = v.optional(v.pipe(PLAIN_OBJECT, v.record(v.string(), CONTENT)));

export interface CompiledSegment {
  /** `generated` is a title or a heading's new marks. Later releases may add kinds. */
  readonly kind: 'text' | 'tag' | 'expression' | 'generated' | 'var' | 'placeholder' | 'separator';
  readonly text: string;
  /** Of a var or a placeholder, as written. */
  readonly name?: string;
  /** Absent for a separator. */
  readonly origin?: Omit<SourceLocation, 'excerpt'>;
}

export interface CompiledFragment {
  readonly file: string;
  readonly section: string;
  readonly category: string;
  /** With the separator after it, so that an agent's fragments add up to its count. */
  readonly tokens: number;
  readonly frontmatter: { readonly [key: string]: unknown };
  /** Of the source file. It is parsed when first read. */
  readonly mdast: Root;
}

export interface CompiledAgent {
  readonly name: string;
  /** The content of system_prompt.md. */
  readonly text: string;
  readonly tokens: number;
  /** Their texts, joined, are `text`. */
  readonly segments: readonly CompiledSegment[];
  readonly fragments: readonly CompiledFragment[];
  /** What `build` would write. For a managed block, only the block. A side file has its `bytes` too, since it may be binary. */
  readonly outputs: readonly { readonly path: string; readonly content: string; readonly bytes?: Uint8Array }[];
}

export interface CompileResult {
  readonly ok: boolean;
  readonly diagnostics: readonly Diagnostic[];
  /** Empty unless `ok`. */
  readonly agents: readonly CompiledAgent[];
}

/** Compiles and returns the prompts. It writes nothing, not even the cache. */
export async function compile(given: CompileOptions = {}): Promise<CompileResult> {
  try {
    const options = parseOptions(given, { ...PROJECT_OPTIONS, files: FILES });
    const project = options.files ? undefined : openProject(options);
    return await (await import('./compile-agents.js')).compileAgents(project, options);
  } catch (error) {
    return { ok: false, diagnostics: failureOf(error).diagnostics, agents: [] };
  }
}
