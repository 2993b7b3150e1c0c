import { posix } from 'node:path';
import type { Root } from 'mdast';
import { locate } from '../base/diagnostic.js';
import { FileSystem } from '../base/files/file-system.js';
import { memoryHost } from '../base/files/memory-host.js';
import { Memo } from '../base/memo.js';
import { BUILT_IN } from '../built-in.js';
import { type Compilation, compileProject } from '../compiler/index.js';
import type { BuiltAgent, Segment } from '../compiler/model.js';
import { treeOf } from '../compiler/syntax.js';
import { MANIFEST_NAMES } from '../io/manifest/names.js';
import { loadTokenizer } from '../io/tokenizers.js';
import type {
  CompiledAgent,
  CompiledFragment,
  CompiledSegment,
  CompileOptions,
  CompileResult,
} from './compile-types.js';
import type { Options } from './context/options.js';
import type { OpenedProject } from './context/project.js';
import { applyOptions, resultSoFar } from './context/results.js';
import { compile } from './steps/compile.js';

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

/** Without a project, it compiles the options' `files`. */
export async function compileAgents(
  project: OpenedProject | undefined,
  options: CompileOptions,
): Promise<CompileResult> {
  const compilation = project ? await compile(project) : await compileInMemory(options.files ?? {}, options);
  const { ok, diagnostics } = resultSoFar(compilation, options);
  const wanted = compilation.agents.filter(
    ({ name }) => ok && (!options.agents?.length || options.agents.includes(name)),
  );
  return { ok, diagnostics, agents: wanted.map(describeAgent) };
}
