/** What differs between the versions of the manifest. No stage tests the version itself. */
export interface Features {
  /** `{% … %}` in prose is logic, not text. */
  readonly hasLogic: boolean;
  /** The warnings that were added with version 2 are on unless `rules` turns them off. */
  readonly hasOptInRules: boolean;
  /** Vars are filled in descriptions, targets' settings and tools' schemas. */
  readonly fillsSettings: boolean;
  /** An include alone on an indented or quoted line indents every line, and takes its line with it when it is off. */
  readonly indentsIncludes: boolean;
  /** A blank line follows a target's frontmatter, as formatters write it. */
  readonly padsFrontmatter: boolean;
  /** The first targets report the values, text and file names that were since found to fail in their runtimes. */
  readonly hasRuntimeChecks: boolean;
  /** Cursor's `globs` lose their braces, and the spaces after their commas. */
  readonly expandsGlobs: boolean;
  /** `outDir: null` means that no system_prompt.md is written, not the default folder. */
  readonly allowsNoOutDir: boolean;
  /** A module has only the flags that its agent uses, and a value that only a branch needs is optional in its types. */
  readonly hasExactModules: boolean;
}

export const FEATURES: Readonly<Record<1 | 2, Features>> = {
  1: {
    hasLogic: false,
    hasOptInRules: false,
    fillsSettings: false,
    indentsIncludes: false,
    padsFrontmatter: false,
    hasRuntimeChecks: false,
    expandsGlobs: false,
    allowsNoOutDir: false,
    hasExactModules: false,
  },
  2: {
    hasLogic: true,
    hasOptInRules: true,
    fillsSettings: true,
    indentsIncludes: true,
    padsFrontmatter: true,
    hasRuntimeChecks: true,
    expandsGlobs: true,
    allowsNoOutDir: true,
    hasExactModules: true,
  },
};
