import type { Report } from '../../base/diagnostic.js';
import type { Files } from '../../base/files/file-system.js';
import type { Ask } from '../../base/memo.js';
import type { CountTokens } from '../../runtime/estimate-tokens.js';
import type { Declared } from './agent.js';
import type { Layer, SourceRef } from './fragment.js';
import type { Manifest, TextSpec } from './manifest.js';

/** What all agents share. Whatever is read through it is tracked, so `watch` sees it and no cached result goes stale. */
export interface Project {
  readonly manifest: Manifest;
  readonly files: Files;
  readonly layers: readonly Layer[];
  /** Those of the manifest's `texts` that could be read. */
  readonly declarations: readonly Declared[];
  /** The real paths of every agent's outputs. */
  readonly outputPaths: ReadonlySet<string>;
  readonly allowableCodes: readonly string[];
  readonly count: CountTokens;
  readonly ask: Ask;
  declared(spec: TextSpec, report?: Report): Declared | undefined;
  /** Every fragment in the layers from this index on, or none if there are too many to be of use. */
  allFragments(firstLayer?: number): readonly SourceRef[];
  /** Whether a path from the manifest's folder is a file or a folder, in exact case, or will be an output. */
  exists(path: string): boolean;
  /** Whether an earlier build wrote the file at such a path, and this one will remove it. */
  isLeftOver(path: string): boolean;
  /** Where the mirrors would copy the file at such a path, whether or not it exists. */
  copiesOf(path: string): readonly string[];
}
