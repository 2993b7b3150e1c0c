import { allowUnknown } from './allow-unknown.js';
import { budgetExceeded } from './budget-exceeded.js';
import { cachePrefix } from './cache-prefix.js';
import { commentCutsValue } from './comment-cuts-value.js';
import { conflictMarkers } from './conflict-markers.js';
import { contextCut } from './context-cut.js';
import { fenceUnclosed } from './fence-unclosed.js';
import { flagUnused } from './flag-unused.js';
import { fragmentUnused } from './fragment-unused.js';
import { frontmatterMisplaced } from './frontmatter-misplaced.js';
import { hiddenCharacter } from './hidden-character.js';
import { linkBroken } from './link-broken.js';
import { permissionShadowed } from './permission-shadowed.js';
import { placeholderAmbiguous } from './placeholder-ambiguous.js';
import { placeholderMalformed } from './placeholder-malformed.js';
import { placeholderUndeclared } from './placeholder-undeclared.js';
import { placeholderUnknown } from './placeholder-unknown.js';
import { placeholderUnused } from './placeholder-unused.js';
import { promptEmpty } from './prompt-empty.js';
import { referenceMissing } from './reference-missing.js';
import { secretExposed } from './secret-exposed.js';
import { sectionDuplicate } from './section-duplicate.js';
import { sectionMissing } from './section-missing.js';
import { sectionOrder } from './section-order.js';
import { sectionUnexpected } from './section-unexpected.js';
import { settingMisspelt } from './setting-misspelt.js';
import { settingOverridden } from './setting-overridden.js';
import { tagAmbiguous } from './tag-ambiguous.js';
import { templateForeign } from './template-foreign.js';
import { textDuplicate } from './text-duplicate.js';
import { textUnreachable } from './text-unreachable.js';
import { toolSchemaRejected } from './tool-schema-rejected.js';
import { toolUnavailable } from './tool-unavailable.js';
import { varUnused } from './var-unused.js';

/** The codes, the manifest's schema and docs/diagnostics.md are all made from this list. */
export const RULES = [
  conflictMarkers,
  secretExposed,
  placeholderUnknown,
  placeholderMalformed,
  placeholderAmbiguous,
  placeholderUndeclared,
  fenceUnclosed,
  hiddenCharacter,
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
  contextCut,
  templateForeign,
  promptEmpty,
  frontmatterMisplaced,
  toolUnavailable,
  textUnreachable,
  settingMisspelt,
  settingOverridden,
  commentCutsValue,
  permissionShadowed,
  referenceMissing,
  toolSchemaRejected,
  placeholderUnused,
  flagUnused,
  allowUnknown,
] as const;

declare module '../base/codes.js' {
  interface RuleCodes extends Record<(typeof RULES)[number]['code'], true> {}
}

export type { DiagnosticCode } from '../base/codes.js';
