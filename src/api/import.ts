import { type ImportSummary, planImport } from '../import/index.js';
import type { ManifestPlace } from '../io/manifest/find.js';
import { loadTokenizer } from '../io/tokenizers.js';
import type { Result } from '../snapshot/result.js';
import { type AddOptions, addToProject } from './add-to-project.js';

export interface ImportResult extends Result, ImportSummary {}

/** Turns the prompts at `paths` into agents of a project. A template that does not build is left out; with any other error it writes nothing. */
export function importPrompts(
  paths: readonly string[],
  place: ManifestPlace,
  options: Omit<AddOptions, 'tokenizer'>,
): Promise<ImportResult> {
  return addToProject<ImportSummary>(planImport, paths, place, { ...options, tokenizer: loadTokenizer });
}
