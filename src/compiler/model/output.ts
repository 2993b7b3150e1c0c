import type { Span } from '../../base/source-file.js';

import type { ExpandedFragment } from './agent.js';
import type { Fragment, SourceRef } from './fragment.js';
import type { MappedText, Segment } from './segments.js';
import type { DataFormat, ManagedBlock } from './target-traits.js';

export interface Destination {
  /** From the manifest's folder. */
  readonly path: string;
  readonly realPath: string;
  /** What in the manifest asks for it. */
  readonly at: Span;
}

/** The agent's `source`, which gives a file its frontmatter, its ending and the way it is saved. */
export interface Frame {
  readonly fragment: Fragment;
  readonly hasBom: boolean;
  readonly hasCrlf: boolean;
}

/** Where a side file is copied to. */
export interface PlacedCopy extends Destination {
  readonly from: SourceRef;
}

interface PlacedFragment {
  readonly fragment: ExpandedFragment;
  /** Where the fragment starts in the prompt. */
  readonly start: number;
  /** The separator or the ending that follows it. */
  readonly glue: string;
  /** The fragment and the separator or final newline after it. */
  readonly text: string;
}

/** One prompt: the fragments whose conditions hold, joined. */
export interface Prompt extends MappedText {
  readonly placed: readonly PlacedFragment[];
}

export interface Output extends Destination {
  readonly content: string;
  /** Their texts, joined, are `content`. */
  readonly segments: readonly Segment[];
  /** Present if the content is only a block in a file of the user's. */
  readonly managed?: ManagedBlock | undefined;
  /** For a mirror's output: the path of the file that it is made from, and whether that is in another format. */
  readonly mirrors?: { readonly path: string; readonly isTranslated: boolean } | undefined;
  /** Whether a runtime reads the agent's text from it, in the repository. An application's files are not such. */
  readonly isReadByRuntime?: boolean;
  /** Whether it is generated for an application or from a case, so that an edit of it cannot be pulled. */
  readonly isCode?: boolean | undefined;
  /** The name of the case that it is the snapshot of. */
  readonly caseName?: string;
  readonly dataFormat?: DataFormat | undefined;
  /** Whether the file is saved with CRLF. `content` has only LF. */
  readonly hasCrlf?: boolean | undefined;
  /** Present for a side file, which holds no prompt. Its `content` is only these bytes read as text. */
  readonly copy?: { readonly from: SourceRef; readonly bytes: Uint8Array };
  /** The prompt that it holds, before any escapes. */
  readonly prompt: Prompt;
}
