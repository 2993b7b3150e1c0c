import { resolve } from 'node:path';
import type { Diagnostic } from '../base/diagnostic.js';
import { FileSystem } from '../base/files/file-system.js';
import type { Host } from '../base/files/host.js';
import { BUILT_IN } from '../built-in.js';
import type { BuiltAgent } from '../compiler/index.js';
import { BUILT_IN_PLACEHOLDERS, compileProject, Memo } from '../compiler/index.js';

const MANIFEST_NAME = '(assemble)';

export interface Template {
  readonly name: string;
  readonly isBuiltIn: boolean;
  readonly host: Host;
  /** The folder that holds it, from the host's. */
  readonly folder: string;
}

export interface CompiledTemplate {
  readonly built: BuiltAgent | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

function manifestFor({ name, folder }: Template, valueNames: readonly string[]): string {
  const declared = valueNames.filter((valueName) => !BUILT_IN_PLACEHOLDERS.has(valueName));
  return JSON.stringify({
    sources: folder,
    // Nothing is written, but the compiler would still object to a dist/ that is a link.
    outDir: `${MANIFEST_NAME}.out`,
    placeholders: Object.fromEntries(declared.map((valueName) => [valueName, {}])),
    rules: { 'fragment-unused': 'off' },
    agents: { template: { fragments: [`${name}.md`] } },
  });
}

/** The compiler's advice is for someone who has a manifest. */
const REWORDINGS: readonly (readonly [advice: string | RegExp, forTemplates: string])[] = [
  ['the manifest declares', '`--set` gives'],
  ['declare it under `vars` or `placeholders`', 'give it a value with `--set`'],
  ['under `literal`', 'under `literal` in the frontmatter'],
  [/^declare it at the top of the manifest.*/, 'a template has no flags, so remove the condition'],
];

function reworded(text: string): string {
  return REWORDINGS.reduce((result, [advice, forTemplates]) => result.replace(advice, forTemplates), text);
}

function withoutManifest(diagnostic: Diagnostic): Diagnostic {
  const { code, severity, message, help, file, related } = diagnostic;
  return {
    ...(file === MANIFEST_NAME ? { code, severity } : diagnostic),
    message: reworded(message),
    ...(help && { help: reworded(help) }),
    agents: [],
    related: related.filter((place) => place.file !== MANIFEST_NAME),
  };
}

/** Compiles a template as the only fragment of a made-up manifest, so that every rule for fragments holds for it. */
export function compileTemplate(template: Template, valueNames: readonly string[]): CompiledTemplate {
  const { host } = template;
  const manifestPath = resolve(host.folder, MANIFEST_NAME);
  const read: Host['read'] = (file) =>
    file === manifestPath ? Buffer.from(manifestFor(template, valueNames)) : host.read(file);
  const { agents, problems } = compileProject({
    ...BUILT_IN,
    files: new FileSystem({ ...host, read }),
    manifestName: MANIFEST_NAME,
    memo: new Memo(),
    // A template has no budget, so no tokenizer need be loaded.
    tokenizer: () => () => 0,
  });
  return { built: agents[0], diagnostics: problems.diagnostics().map(withoutManifest) };
}
