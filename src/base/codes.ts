const ERROR_CODES = [
  'manifest-invalid',
  'fragment-missing',
  'frontmatter-invalid',
  'encoding-invalid',
  'note-unclosed',
  'include-cycle',
  'extends-cycle',
  'flag-unknown',
  'placeholder-unknown',
  'placeholder-malformed',
  'placeholder-unsupported',
  'section-missing',
  'section-order',
  'section-duplicate',
  'section-unexpected',
  'budget-exceeded',
  'tool-invalid',
  'target-invalid',
  'output-conflict',
  'output-modified',
  'path-outside',
  'limit-exceeded',
  'snapshot-drift',
  'lock-unsupported',
  'import-invalid',
  'import-mismatch',
] as const;

/** The run could not be carried out at all: exit code 2. */
const FATAL_CODES = ['usage-invalid', 'manifest-missing', 'io-error'] as const;

/** What `rules` may switch off or raise. The first two are errors in their graver cases, which `rules` never lowers. */
export const WARNING_CODES = [
  'fence-unclosed',
  'target-invalid',
  'placeholder-ambiguous',
  'placeholder-undeclared',
  'fragment-unused',
  'fragment-omitted',
  'var-unused',
  'indented-code',
  'text-duplicate',
  'hidden-character',
  'cache-prefix',
  'frontmatter-ambiguous',
  'frontmatter-misspelt',
  'flag-value-unknown',
  'plugin-message',
  'lock-invalid',
  'output-kept',
  'base-incomplete',
  'diff-unavailable',
  'import-incomplete',
] as const;

/** Later releases may add codes. */
export type DiagnosticCode = (typeof ERROR_CODES | typeof FATAL_CODES | typeof WARNING_CODES)[number];

export type Severity = 'error' | 'warning';

export function isFatal(code: DiagnosticCode): boolean {
  return FATAL_CODES.some((fatal) => fatal === code);
}

export function defaultSeverity(code: DiagnosticCode): Severity {
  return isFatal(code) || ERROR_CODES.some((error) => error === code) ? 'error' : 'warning';
}
