import { posix } from 'node:path';
import type { Root } from 'mdast';
import { type Diagnostic, locate, type SourceLocation } from '../base/diagnostic.js';
import { FileSystem } from '../base/files/file-system.js';
import { memoryHost } from '../base/files/memory-host.js';
import { Memo } from '../base/memo.js';
import { recordType, TEXT_OR_BYTES } from '../base/read-options.js';
import { BUILT_IN } from '../built-in.js';
import type { BuiltAgent, Segment } from '../compiler/index.js';
import { type Compilation, compileProject, treeOf } from '../compiler/index.js';
import { MANIFEST_NAMES } from '../io/find-manifest.js';
import { loadTokenizer } from '../io/tokenizers.js';
import { type Options, readProjectOptions } from './context/options.js';
import { applyOptions, failureOf, resultSoFar } from './context/results.js';
import { RunContext } from './context/run-context.js';
import { Workspace } from './context/workspace.js';

export interface CompileOptions extends Options {
  /** Compile these, by path, instead of the disk. `config` is then the manifest's path among them. */
  readonly files?: { readonly [path: string]: string | Uint8Array } | undefined;
}

const FILES = recordType('an object of texts or bytes, by path', TEXT_OR_BYTES.convert);

export interface CompiledSegment {
  /** `generated` is a title or a heading's new marks. Later releases may add kinds. */
  readonly kind: 'text' | 'jinja' | 'tag' | 'item' | 'generated' | 'var' | 'placeholder' | 'separator';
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

function describeSegment(segment: Segment): CompiledSegment {
  const { text, origin } = segment;
  const kind = segment.kind === 'setting' || segment.kind === 'escape' ? 'generated' : segment.kind;
  if (!origin) return { kind, text };
  const { excerpt: _excerpt, ...location } = locate(origin);
  return { kind, text, ...('name' in segment && { name: segment.name }), origin: location };
}

function describeAgent({ name, prompt, tokens, weights, outputs }: BuiltAgent): CompiledAgent {
  const fragments = prompt.placed.map(({ fragment }): CompiledFragment => {
    const { ref, section, category, parsed } = fragment.listed;
    let tree: Root | undefined;
    return {
      file: ref.path,
      section,
      category,
      tokens: weights.get(fragment) ?? 0,
      frontmatter: (parsed.data?.data ?? {}) as CompiledFragment['frontmatter'],
      get mdast(): Root {
        tree ??= treeOf(parsed);
        return tree;
      },
    };
  });
  const segments = prompt.segments.map(describeSegment);
  return {
    name,
    text: prompt.text,
    tokens,
    segments,
    fragments,
    outputs: outputs.map(({ path, content, copy }) => ({ path, content, ...(copy && { bytes: copy.bytes }) })),
  };
}

async function compileInMemory(files: NonNullable<CompileOptions['files']>, options: Options): Promise<Compilation> {
  const config = options.config ?? MANIFEST_NAMES.find((name) => name in files) ?? MANIFEST_NAMES[0];
  const { dir, base } = posix.parse(config.replaceAll('\\', '/'));
  const fromManifest = (path: string): string =>
    posix.relative(posix.resolve('/_/_/_/_', dir), posix.resolve('/_/_/_/_', path.replaceAll('\\', '/')));
  const host = memoryHost(Object.entries(files).map(([path, content]) => [fromManifest(path), content]));
  const compilation = compileProject({
    ...BUILT_IN,
    files: new FileSystem(host),
    manifest: base,
    memo: new Memo(),
    tokenizer: loadTokenizer,
  });
  await applyOptions(compilation, options);
  return compilation;
}

/** Compiles and returns the prompts. It writes nothing, not even the cache. */
export async function compile(given: CompileOptions = {}): Promise<CompileResult> {
  try {
    const options = readProjectOptions<Pick<CompileOptions, 'files'>>(given, { files: FILES });
    const compilation = options.files
      ? await compileInMemory(options.files, options)
      : (await RunContext.of(new Workspace(options))).compilation;
    const { ok, diagnostics } = resultSoFar(compilation, options);
    const wanted = compilation.agents.filter(
      ({ name }) => ok && (!options.agents?.length || options.agents.includes(name)),
    );
    return { ok, diagnostics, agents: wanted.map(describeAgent) };
  } catch (error) {
    return { ok: false, diagnostics: failureOf(error).diagnostics, agents: [] };
  }
}
