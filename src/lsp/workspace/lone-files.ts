import { lintText } from '../../api/repository/run-lint.js';
import { problemOf } from '../../io/io-errors.js';
import { DiskCache } from './disk-cache.js';

/** `lint` lists the whole repository, which is too much to watch, so a burst of keystrokes shares one look at it. */
const BURST_MILLISECONDS = 3000;

export type LintResult = NonNullable<ReturnType<typeof lintText>>;

/** What `lint` says of the open files that no manifest builds. A file that is no agent file has no result. */
export class LoneFiles {
  #linted = new Map<string, { readonly text: string; readonly result: LintResult | undefined }>();
  readonly #disk = new DiskCache(
    () => {},
    () => {},
  );
  #lookedAt = 0;

  get results(): (LintResult & { readonly realPath: string })[] {
    return [...this.#linted].flatMap(([realPath, { result }]) => (result ? { ...result, realPath } : []));
  }

  resultFor(realPath: string): LintResult | undefined {
    return this.#linted.get(realPath)?.result;
  }

  /** A link may lead somewhere now. */
  noteDiskChange(): void {
    this.#linted.clear();
    this.#lookedAt = 0;
  }

  /** `workspaceOf` gives the folder that stands for the repository where there is no git. */
  refresh(texts: readonly (readonly [string, string])[], workspaceOf: (realPath: string) => string | undefined): void {
    if (Date.now() - this.#lookedAt > BURST_MILLISECONDS) {
      this.#disk.clear();
      this.#lookedAt = Date.now();
    }
    const earlier = this.#linted;
    this.#linted = new Map();
    for (const [realPath, text] of texts) {
      const known = earlier.get(realPath);
      // Only its frontmatter can turn a file into an agent file, so typing in a README costs nothing.
      const isSame = known && (known.text === text || (!known.result && !text.startsWith('---')));
      const result = isSame ? known.result : lint(realPath, text, workspaceOf(realPath), this.#disk);
      this.#linted.set(realPath, { text, result });
    }
  }
}

function lint(realPath: string, text: string, workspace: string | undefined, cache: DiskCache): LintResult | undefined {
  try {
    return lintText(realPath, text, workspace, (disk) => cache.over(disk));
  } catch (error) {
    // A file that cannot even be looked at is not known to be a prompt. A bug is thrown on.
    problemOf(error);
    return undefined;
  }
}
