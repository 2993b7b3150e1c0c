import type { Root } from 'mdast';
import type { Diagnostic, SourceLocation } from '../base/diagnostic.js';
import type { Options } from './context/options.js';

export interface CompileOptions extends Options {
  /** Compile these, by path, instead of the disk. `config` is then the manifest's path among them. */
  readonly files?: { readonly [path: string]: string | Uint8Array } | undefined;
}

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
