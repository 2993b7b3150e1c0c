export interface AssembleOptions {
  /** The name of a file in `.kimi/templates/`, without `.md`, or of a built-in template. */
  readonly template?: string | undefined;
  /** Add `git diff HEAD`. */
  readonly diff?: boolean | undefined;
  /** The user's words, which come last. */
  readonly prompt?: string | undefined;
  /** The project's folder. By default it is the process's working folder. */
  readonly workDir?: string | undefined;
  /** Values for the template's placeholders. They take the place of the environment's. */
  readonly values?: { readonly [name: string]: string | undefined } | undefined;
  /** Leave the template's placeholders unfilled. */
  readonly keepPlaceholders?: boolean | undefined;
  /** Let warnings fail the run. */
  readonly strict?: boolean | undefined;
}
