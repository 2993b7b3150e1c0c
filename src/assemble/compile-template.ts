import type { Diagnostic } from '../base/diagnostic.js';
import { FileSystem } from '../base/files/file-system.js';
import type { Host } from '../base/files/host.js';
import { Memo } from '../base/memo.js';
import { BUILT_IN } from '../built-in.js';
import { compileProject } from '../compiler/index.js';
import type { Advice, BuiltAgent, Manifest } from '../compiler/model.js';
import { standaloneManifest } from '../compiler/syntax.js';

export interface Template {
  readonly name: string;
  readonly isBuiltIn: boolean;
  readonly host: Host;
  /** The folder that holds it, from the host's. */
  readonly folder: string;
}

interface CompiledTemplate {
  readonly built: BuiltAgent | undefined;
  readonly manifest: Manifest;
  readonly diagnostics: readonly Diagnostic[];
}

const ADVICE: Advice = {
  declarer: '`--set` gives',
  declare: 'give it a value with `--set`',
  literalKey: '`literal` in the frontmatter',
  declareFlag: () => 'a template has no flags, so remove the condition',
};

/** Compiles a template as a fragment on its own, so that every rule for fragments holds for it. */
export function compileTemplate({ name, host, folder }: Template, names: readonly string[]): CompiledTemplate {
  const manifest = standaloneManifest({ folder, file: `${name}.md`, names, advice: ADVICE, targets: BUILT_IN.targets });
  const { agents, problems } = compileProject({
    ...BUILT_IN,
    files: new FileSystem(host),
    manifest,
    memo: new Memo(),
    // A template has no budget, so no tokenizer need be loaded.
    tokenizer: () => () => 0,
  });
  return {
    built: agents[0],
    manifest,
    diagnostics: problems.diagnostics().map((diagnostic) => ({ ...diagnostic, agents: [] })),
  };
}
