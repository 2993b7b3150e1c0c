// Decides which of the files that were found can be adopted, and why the others cannot.
import { isUtf8 } from 'node:buffer';
import { basename, dirname } from 'node:path';
import { decodeSource, notUtf8 } from '../../base/decode.js';
import { ignoreProblems, type Problem, Refusal, type Report } from '../../base/diagnostic.js';
import type { SourceFile } from '../../base/source-file.js';
import { type ReadableTarget, RUNTIMES, runtimeBySettings } from '../../targets/detect.js';
import type { Destination } from '../destination.js';
import { EXCLUDED, exclusionTest } from '../discover/exclude.js';
import { privateFiles } from '../discover/private-files.js';
import { readFrontmatter } from '../read/frontmatter.js';
import type { Skipped } from '../read/original.js';
import { Reader } from '../read/reader.js';
import { type Boundaries, type Found, guessTarget, search } from './search.js';

export interface AgentFile {
  readonly file: string;
  readonly target: string;
  /** Absent for the `markdown` target. */
  readonly reading: ReadableTarget | undefined;
  readonly source: SourceFile;
  /** With its byte order mark and line ends. */
  readonly saved: string;
}

export interface AgentFiles {
  readonly files: readonly AgentFile[];
  /** The agents in TOML or YAML, which are among `skipped` too. */
  readonly otherFormats: readonly string[];
  readonly skipped: readonly Skipped[];
  /** What is wrong in the files that could not be read, by their paths. */
  readonly broken: ReadonlyMap<string, readonly Problem[]>;
}

export interface SearchRules {
  /** Real paths of folders to stay out of. */
  readonly ownFolders: ReadonlySet<string>;
  /** The agent that builds each real path. */
  readonly owners: ReadonlyMap<string, string>;
  /** Whether a file that is named outright counts whatever its place and its frontmatter. */
  readonly takesAnyNamed: boolean;
}

const README = /^readme\./i;
const OTHER_FORMAT = 'it is not Markdown';

function problemOf(error: unknown): Problem {
  if (error instanceof Refusal) return error.problem;
  throw error;
}

/** Other faults of frontmatter are the compiler's to report. */
function hasReadableSettings(source: SourceFile, report: Report): boolean {
  if (readFrontmatter(source, ignoreProblems)) return true;
  readFrontmatter(source, report);
  return false;
}

class Finder implements AgentFiles, Boundaries {
  readonly files: AgentFile[] = [];
  readonly otherFormats: string[] = [];
  readonly skipped: Skipped[] = [];
  readonly broken = new Map<string, readonly Problem[]>();
  readonly #reader: Reader;
  readonly #rules: SearchRules;
  readonly #projectMarkers: readonly string[];
  /** Real paths. */
  readonly #met = new Set<string>();

  constructor({ input, reader }: Destination, rules: SearchRules) {
    this.#reader = reader;
    this.#rules = rules;
    this.#projectMarkers = input.projectMarkers;
    const named = new Set(input.paths.filter((path) => !reader.isFolder(path)));
    const found = [...named].map(
      (file): Found => ({ file, target: guessTarget(file, reader) ?? 'settings', skill: undefined }),
    );
    const ignored = new Set<string>();
    for (const folder of input.paths.filter((path) => !named.has(path))) {
      const below = search(folder, this, reader).filter(({ file }) => !named.has(file));
      const files = below.map(({ file }) => file);
      for (const file of files.length ? privateFiles(folder, files, input.ignoredByGit, reader) : []) ignored.add(file);
      found.push(...below);
    }
    const isExcluded = exclusionTest(input.exclude, reader);
    // A file goes before the links to it.
    const isLinked = ({ file }: Found): number => Number(reader.realPath(file) !== file);
    for (const each of new Map(
      found.sort((a, b) => isLinked(a) - isLinked(b)).map((one) => [one.file, one]),
    ).values()) {
      const { file, target, skill } = each;
      const isNamed = named.has(file);
      if (target === 'settings' && !this.#isAgent(file, isNamed)) continue;
      if (!isExcluded(file) && this.#isLinkToFound(file)) continue;
      let reason = this.#placeReason(file);
      if (ignored.has(file)) reason ??= 'git ignores it; to take it all the same, give its path';
      if (skill) reason ??= `it is a side file of the skill ${reader.pathOf(dirname(skill))}`;
      if (!isNamed && README.test(basename(file))) reason ??= 'it is a README, not a prompt';
      if (isExcluded(file)) reason = EXCLUDED;
      if (reason) this.#skip(file, reason);
      else this.#add(each);
    }
  }

  isClosed(folder: string, names: readonly string[]): boolean {
    const real = this.#reader.realPath(folder);
    const isProject =
      real !== this.#reader.files.host.folder && this.#projectMarkers.some((name) => names.includes(name));
    if (isProject) this.#skip(folder, 'it is a promptc project of its own');
    return isProject || this.#rules.ownFolders.has(real);
  }

  onUnreadable(folder: string, error: unknown): void {
    this.#skip(folder, problemOf(error).message);
  }

  #skip(file: string, reason: string): void {
    this.skipped.push({ path: this.#reader.pathOf(file), reason });
  }

  #bySettings(file: string): ReadableTarget | undefined {
    const bytes = this.#reader.bytes(file);
    const source = bytes && decodeSource(file, bytes, ignoreProblems);
    const settings = source && readFrontmatter(source, ignoreProblems)?.settings;
    return settings && runtimeBySettings(settings);
  }

  #isAgent(file: string, isNamed: boolean): boolean {
    try {
      return (isNamed && this.#rules.takesAnyNamed) || this.#bySettings(file) !== undefined;
    } catch (error) {
      this.onUnreadable(file, error);
      return false;
    }
  }

  /** A linked folder is listed once, not for each file in it. */
  #isLinkToFound(file: string): boolean {
    const reader = this.#reader;
    if (!this.#met.has(reader.realPath(file))) return false;
    let link = file;
    while (reader.realPath(dirname(link)) !== dirname(link)) link = dirname(link);
    if (!this.skipped.some(({ path }) => path === reader.pathOf(link)))
      this.#skip(link, `it is a symbolic link to ${reader.pathOf(reader.realPath(link))}, and stays one`);
    return true;
  }

  #placeReason(file: string): string | undefined {
    const real = this.#reader.files.writablePath(file);
    if (!real) return 'it is outside the project, or a link leads there';
    this.#met.add(real);
    const owner = this.#rules.owners.get(real);
    return owner && `the agent ${owner} builds it`;
  }

  #add({ file, target }: Found): void {
    const problems: Problem[] = [];
    try {
      this.#read(file, target, (problem) => problems.push(problem));
    } catch (error) {
      problems.push({ ...problemOf(error), code: 'import-invalid', at: this.#reader.pathOf(file) });
    }
    if (problems.length) this.broken.set(this.#reader.pathOf(file), problems);
  }

  #read(file: string, guess: string, report: Report): void {
    const path = this.#reader.pathOf(file);
    const reading = guess === 'settings' ? this.#bySettings(file) : RUNTIMES.find(({ target }) => target === guess);
    const bytes = this.#reader.bytes(file);
    if (!bytes) this.#skip(file, 'it is a symbolic link that leads nowhere');
    else if (guess === 'toml' || /\.(?:toml|ya?ml|json)$/i.test(file)) {
      this.otherFormats.push(file);
      reading?.format?.read(file, new Reader(this.#reader.files, report, () => {}));
      this.#skip(file, reading?.format ? `${OTHER_FORMAT}; \`promptc import\` converts it` : OTHER_FORMAT);
    } else {
      const source = decodeSource(path, bytes, report);
      if (!source || (reading?.options.description && !hasReadableSettings(source, report))) return;
      // A runtime reads this file itself, and only as UTF-8.
      if (!isUtf8(bytes)) report(notUtf8(path));
      else if (reading?.kind === 'named' && !/^\W*(?:name|description)\W*:/m.test(source.text))
        this.#skip(file, `it has no name and no description, so it is no agent to ${reading.target}`);
      else {
        const saved = Buffer.from(bytes).toString();
        this.files.push({ file, target: reading?.target ?? 'markdown', reading, source, saved });
      }
    }
  }
}

export function findAgentFiles(destination: Destination, rules: SearchRules): AgentFiles {
  return new Finder(destination, rules);
}
