import { allowUnknown } from './allow-unknown.js';
import { budgetExceeded } from './budget-exceeded.js';
import { cachePrefix } from './cache-prefix.js';
import { conflictMarkers } from './conflict-markers.js';
import { fenceUnclosed } from './fence-unclosed.js';
import { fragmentUnused } from './fragment-unused.js';
import { frontmatterMisplaced } from './frontmatter-misplaced.js';
import { hiddenCharacter } from './hidden-character.js';
import { indentedCode } from './indented-code.js';
import { linkBroken } from './link-broken.js';
import { placeholderAmbiguous } from './placeholder-ambiguous.js';
import { placeholderMalformed } from './placeholder-malformed.js';
import { placeholderUndeclared } from './placeholder-undeclared.js';
import { placeholderUnknown } from './placeholder-unknown.js';
import { promptEmpty } from './prompt-empty.js';
import { sectionDuplicate } from './section-duplicate.js';
import { sectionMissing } from './section-missing.js';
import { sectionOrder } from './section-order.js';
import { sectionUnexpected } from './section-unexpected.js';
import { tagAmbiguous } from './tag-ambiguous.js';
import { templateForeign } from './template-foreign.js';
import { textDuplicate } from './text-duplicate.js';
import { varUnused } from './var-unused.js';

/** The codes, the manifest's schema and docs/diagnostics.md are all made from this list. */
export const RULES = [
  conflictMarkers,
  placeholderUnknown,
  placeholderMalformed,
  placeholderAmbiguous,
  placeholderUndeclared,
  fenceUnclosed,
  hiddenCharacter,
  indentedCode,
  sectionMissing,
  sectionOrder,
  sectionDuplicate,
  sectionUnexpected,
  budgetExceeded,
  tagAmbiguous,
  textDuplicate,
  cachePrefix,
  fragmentUnused,
  varUnused,
  linkBroken,
  templateForeign,
  promptEmpty,
  frontmatterMisplaced,
  allowUnknown,
] as const;

declare module '../base/codes.js' {
  interface RuleCodes extends Record<(typeof RULES)[number]['code'], true> {}
}

export type { DiagnosticCode } from '../base/codes.js';
