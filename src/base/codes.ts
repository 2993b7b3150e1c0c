// The codes that the compiler's phases and the commands raise, each with its line in the manual. Rules bring their own.

export const ERRORS = {
  'manifest-invalid': 'Bad YAML, an unknown key or value, or a name that refers to nothing.',
  'fragment-missing': 'A path, glob, include or layer that matches nothing.',
  'frontmatter-invalid': "Frontmatter that cannot be read, or a wrong value for one of promptc's keys.",
  'encoding-invalid': 'A file that is not UTF-8, or UTF-16 with a BOM.',
  'note-unclosed': '`<!-- promptc:` with no `-->`, or `{#` with no `#}`.',
  'include-cycle': 'Files include each other.',
  'extends-cycle': 'Agents extend each other.',
  'flag-unknown': 'An undeclared name, tool or target in a condition or a tag.',
  'placeholder-unsupported': 'A target has no variable for a placeholder, and it has no default.',
  'section-duplicate': '`sections` lists a name twice.',
  'tag-invalid':
    'An unknown or unpaired tag, an unknown filter, or a wrong field or type. See [Logic](fragments.md#logic).',
  'tool-invalid': 'Malformed XML or JSON Schema, or an empty description.',
  'case-invalid': 'A [case](applications.md#cases) whose values or flags do not fit its agent.',
  'target-invalid': 'An option, a name, a size or text that the runtime would reject or run.',
  'target-undecided': 'A target cannot [keep](targets.md#meaning-carries-over) when a rule loads, or a limit on tools.',
  'output-conflict': 'Two outputs in one place, or an output that is also an input.',
  'output-modified':
    'An output that was edited, or that promptc [may not have written](snapshots.md#whose-text-a-file-holds).',
  'edit-unmapped': 'An edit of an output that no source can give back. See [Pull](adopt.md#refusals).',
  'edit-conflict': 'An output and its sources, or two outputs, change the same text in different ways.',
  'edit-shared': '`pull` would change a fragment or a setting that other agents use, and has no `--shared`.',
  'path-outside': 'A read or write [outside the project](snapshots.md#confinement).',
  'limit-exceeded': 'An input is over one of the [limits](checks.md#limits).',
  'snapshot-drift': 'A build would change the lock or an output. See [Drift](snapshots.md#drift).',
  'lock-unsupported': 'A lock from a newer promptc.',
  'import-invalid': 'A file cannot be imported. See [Import](import.md).',
  'import-mismatch': 'An imported agent would not give its original back.',
};

/** The run could not be carried out at all: exit code 2. */
export const FATAL_ERRORS = {
  'usage-invalid': 'An argument or an option is wrong.',
  'manifest-missing': 'There is no manifest.',
  'io-error': 'A file could not be read or written.',
};

/** Errors that rest on a guess at what was meant, so the author may allow them. */
export const ALLOWABLE_ERRORS = {
  'fragment-omitted': 'An agent names a file in its own `fragments`, and `omit` leaves it out.',
  'frontmatter-ambiguous': 'A block between `---` lines could be frontmatter or prose.',
  'frontmatter-misspelt': 'A frontmatter key is one slip from one that promptc reads, or another word for `when`.',
  'indented-code': 'An include is indented by four spaces after a blank line, which Markdown reads as code.',
  'flag-value-unknown': "A condition matches none of a flag's values.",
  'context-over-budget': 'From `lint`: a runtime loads more at start than `context.budget` allows.',
};

/** What the manifest's `rules` may switch off or raise. A code that is an error too stays one in its graver cases. */
export const WARNINGS = {
  'target-invalid': 'Text that the runtime would rewrite.',
  'mirror-empty': 'A [mirror](adopt.md#mirrors) matches no file, or lists one that is gone.',
  'plugin-message': 'From a [remark plugin](library.md#remark-plugins).',
  'lock-invalid': 'The lock is damaged, or lists a file outside the project.',
  'output-kept': 'A left-over output was edited, so it was not removed.',
  'output-ignored':
    'With [`lock: paths`](snapshots.md#a-lock-that-merges), git ignores an output, so it has no snapshot.',
  'path-stale': 'From [`lint`](lint.md): git shows that a path was deleted or renamed.',
  'script-missing': 'From `lint`: a command names a script that no package, Makefile or justfile has.',
  'file-unloaded': 'From `lint`: a runtime does not load a file, or follow an import, that is meant for it.',
  'setting-ignored': "From `lint`: a runtime ignores an agent's tool limit or a rule's scope.",
  'glob-unmatched': "From `lint`: a rule's globs have missed their files.",
  'text-loaded-twice': 'From `lint`: a runtime loads the same text from two places.',
  'copy-drifted': 'From `lint`: copies of a file for two runtimes no longer agree.',
  'base-incomplete': 'The sources at `--base` have errors, or lie partly outside the repository.',
  'import-incomplete': 'Part of an original could not be [imported](import.md).',
  'secret-withheld': '`assemble --diff` [left out a file](assemble.md#the-diff) that may hold a secret.',
  'diff-unavailable': '`assemble --diff` found no git, repository or commit.',
};

/** The list of rules adds its codes here. */
// biome-ignore lint/suspicious/noEmptyInterface: it is filled by declaration merging.
export interface RuleCodes {}

/** Later releases may add codes. */
export type DiagnosticCode =
  | keyof typeof ERRORS
  | keyof typeof FATAL_ERRORS
  | keyof typeof ALLOWABLE_ERRORS
  | keyof typeof WARNINGS
  | keyof RuleCodes;

export type Severity = 'error' | 'warning';

export function isFatal(code: DiagnosticCode): boolean {
  return code in FATAL_ERRORS;
}

/** For a problem that does not give its own, as a rule's always does. */
export function defaultSeverity(code: DiagnosticCode): Severity {
  return isFatal(code) || code in ERRORS || code in ALLOWABLE_ERRORS ? 'error' : 'warning';
}
