import { basename, dirname, join, sep } from 'node:path';
import { decode, normalizeLineEnds } from '../../base/decode.js';
import { findMarkedBlock } from '../../base/markdown/frontmatter.js';
import { textOf } from '../../base/source-file.js';
import { FRAGMENT_EXTENSION } from '../../compiler/index.js';
import { JINJA_FILE } from '../../compiler/syntax.js';
import { PLUGIN_AGENT_TARGET } from '../../targets/claude/plugins.js';
import { placeOf, RUNTIME_FOLDERS, RUNTIMES, runtimeByFileName, SHARED_FOLDER } from '../../targets/detect.js';
import { firstTagInProse, parsesAsJinja, type Templates } from '../jinja/templates.js';
import { isTemplate } from '../place/tokenize.js';
import type { ImportInput } from '../plan.js';
import { hasOwnFormat, isDefinitionFile, readDefinition } from '../read/definition.js';
import { type MarkdownFile, originalOf, readMarkdown, reportUnusedSettings } from '../read/markdown.js';
import type { Original, Skipped } from '../read/original.js';
import { pluginTarget } from '../read/plugins.js';
import type { Reader } from '../read/reader.js';
import { composeSections } from '../read/section-files.js';
import { EXCLUDED, exclusionTest } from './exclude.js';
import { filesUnder } from './files-under.js';
import { type IgnoredByGit, privateFiles } from './private-files.js';

interface Discovered {
  readonly originals: readonly Original[];
  readonly skipped: readonly Skipped[];
}

interface Filters extends Pick<ImportInput, 'exclude' | 'ignoredByGit'> {
  /** Takes the Jinja templates. */
  readonly templates: Templates;
}

const PROJECT_DOCUMENT = /^(?:readme|licen[sc]e|notice|changelog|copying)(?:\.\w+)?$/i;
const TEMPLATE_FILE = /\.(?:tmpl|tpl|template)$/i;
const CANDIDATE_FILES = [FRAGMENT_EXTENSION, TEMPLATE_FILE, PROJECT_DOCUMENT];
const NO_AGENT = 'not an agent, a rule or a skill';
const NAME_IT = 'to import it, give its path';

class Discovery implements Discovered {
  readonly originals: Original[] = [];
  readonly skipped: Skipped[] = [];
  readonly #reader: Reader;
  readonly #ignored: ReadonlySet<string>;
  readonly #ignoredByGit: IgnoredByGit;
  readonly #templates: Templates;
  readonly #isExcluded: (file: string) => boolean;
  /** Real paths, so that a file reached twice is imported once. */
  readonly #claimed = new Set<string>();
  /** Text in a runtime's folder that is no agent, such as a command. */
  readonly #nonAgents: string[] = [];

  constructor(paths: readonly string[], ignored: ReadonlySet<string>, filters: Filters, reader: Reader) {
    this.#reader = reader;
    this.#isExcluded = exclusionTest(filters.exclude, reader);
    this.#ignored = ignored;
    this.#templates = filters.templates;
    this.#ignoredByGit = filters.ignoredByGit;
    const named = this.#withoutExcluded(paths.filter((path) => !reader.isFolder(path)));
    const folders = paths
      .filter((path) => reader.isFolder(path))
      .map((folder) => ({ folder, files: this.#list(folder) }));

    // Agent files go first, since they claim their prompts.
    for (const file of named.filter(hasOwnFormat)) this.#addDefinition(file);
    const definitions = new Set(folders.flatMap(({ files }) => files).filter((file) => isDefinitionFile(file, reader)));
    for (const file of definitions) this.#addDefinition(file);

    const prompts = this.#withoutJinja(paths.length > 1 ? this.#withoutProjectDocuments(named) : named);
    const plain = new Set(this.#addAgents(prompts));
    const templates = [...plain];
    for (const { folder, files } of folders) {
      const count = this.originals.length;
      const own = this.#withoutProjectDocuments(files).filter((file) => !hasOwnFormat(file));
      const others = this.#isProject(folder) ? own : this.#withoutJinja(own);
      const rest = this.#addAgents(others).filter(({ file }) => !this.#templates.has(file));
      const holdsAgents = this.originals.length > count || files.some((file) => definitions.has(file));
      if (holdsAgents || this.#isProject(folder)) for (const { file } of rest) this.#skip(file, NO_AGENT);
      else if (rest.length) for (const used of this.#addSections(folder, rest, templates)) plain.delete(used);
    }
    for (const markdown of plain) this.#addPlain(markdown);
    for (const file of this.#nonAgents) if (this.#claim(file)) this.#skip(file, NO_AGENT);
  }

  #skip(file: string, reason: string): void {
    this.skipped.push({ path: this.#reader.pathOf(file), reason });
  }

  #claim(file: string): boolean {
    const real = this.#reader.realPath(file);
    return !this.#claimed.has(real) && Boolean(this.#claimed.add(real));
  }

  #isProject(folder: string): boolean {
    const isInstructions = (name: string): boolean => placeOf(join(folder, name))?.reading.kind === 'instructions';
    const names = this.#reader.namesIn(folder);
    const holdsAgents = (path: string): boolean =>
      this.#reader.namesIn(path).some((name) => /^(?:agents|skills|(?:copilot-)?instructions(?:\.md)?)$/.test(name));
    const isRuntimeFolder = (path: string): boolean =>
      RUNTIME_FOLDERS.includes(basename(path)) && (basename(path) !== SHARED_FOLDER || holdsAgents(path));
    return [folder, ...names.map((name) => join(folder, name))].some(isRuntimeFolder) || names.some(isInstructions);
  }

  /** A project is full of Markdown that is no prompt, so below its top only the runtimes' own places count. */
  #list(folder: string): string[] {
    const isProject = this.#isProject(folder);
    const isWanted = (file: string): boolean => {
      const isElsewhere = isProject && dirname(file) !== folder && !placeOf(file);
      if (!isElsewhere) return hasOwnFormat(file) || CANDIDATE_FILES.some((pattern) => pattern.test(basename(file)));
      const isInRuntimeFolder = file
        .slice(dirname(folder).length)
        .split(sep)
        .some((name) => RUNTIME_FOLDERS.includes(name) && name !== SHARED_FOLDER);
      if (pluginTarget(file, this.#reader) === PLUGIN_AGENT_TARGET) return FRAGMENT_EXTENSION.test(file);
      const isFolderAgent = runtimeByFileName(file)?.kind === 'folder';
      const mayBeAgent = isFolderAgent || basename(dirname(file)) === 'agents';
      if (isInRuntimeFolder && !mayBeAgent && FRAGMENT_EXTENSION.test(file)) this.#nonAgents.push(file);
      return mayBeAgent && (isInRuntimeFolder || isFolderAgent) && FRAGMENT_EXTENSION.test(file);
    };
    const oldFiles = RUNTIMES.flatMap((runtime) => runtime.oldFiles ?? []).map((name) => join(folder, name));
    for (const file of oldFiles) if (this.#reader.bytes(file)) this.#skip(file, NAME_IT);
    const wanted = this.#withoutExcluded(filesUnder(folder, isWanted, this.#ignored, this.#reader));
    const files = this.#withoutPrivate(folder, wanted);
    const loose = new Set(isProject ? files.filter((file) => this.#isLooseText(file)) : []);
    for (const file of loose) this.#nonAgents.push(file);
    return files.filter((file) => !loose.has(file));
  }

  /** With no frontmatter it is no agent, and so it need not even be UTF-8. */
  #isLooseText(file: string): boolean {
    if (placeOf(file) || !/\.(?:md|txt|xml)$/i.test(file) || PROJECT_DOCUMENT.test(basename(file))) return false;
    return !findMarkedBlock(normalizeLineEnds(decode(this.#reader.bytes(file))).trimStart());
  }

  /** Fragments get committed, so what git ignores is imported only if it is asked for by name. */
  #withoutPrivate(folder: string, files: readonly string[]): string[] {
    const ignored = privateFiles(folder, files, this.#ignoredByGit, this.#reader);
    for (const file of files) if (ignored.has(file)) this.#skip(file, `git ignores it; ${NAME_IT}`);
    return files.filter((file) => !ignored.has(file));
  }

  #withoutExcluded(files: readonly string[]): string[] {
    for (const file of files) if (this.#isExcluded(file)) this.#skip(file, EXCLUDED);
    return files.filter((file) => !this.#isExcluded(file));
  }

  #withoutProjectDocuments(files: readonly string[]): string[] {
    for (const file of files) if (PROJECT_DOCUMENT.test(basename(file))) this.#skip(file, 'not a prompt');
    return files.filter((file) => !PROJECT_DOCUMENT.test(basename(file)));
  }

  #withoutJinja(files: readonly string[]): readonly string[] {
    for (const file of files) if (JINJA_FILE.test(file)) this.#templates.add(file);
    return files.filter((file) => !JINJA_FILE.test(file));
  }

  #addDefinition(file: string, referrer = file): void {
    const original = this.#claim(file) ? readDefinition(file, referrer, this.#reader) : undefined;
    if (!original?.definition) return;
    this.originals.push(original);
    this.#claim(original.definition.promptFile);
    for (const subagent of original.definition.subagents) {
      if (this.#reader.bytes(subagent.file)) this.#addDefinition(subagent.file, referrer);
      else {
        const message = `the subagent \`${subagent.name}\` has no file at ${this.#reader.pathOf(subagent.file)}`;
        this.#reader.report({ code: 'import-incomplete', at: original.path, message, help: 'correct its `path`' });
      }
    }
  }

  /** Adds the runtimes' own files, and returns the others. */
  #addAgents(files: readonly string[]): MarkdownFile[] {
    const read = files.flatMap((file) => (this.#claim(file) ? (readMarkdown(file, this.#reader) ?? []) : []));
    for (const markdown of read) if (markdown.reading) this.originals.push(originalOf(markdown, this.#reader.report));
    return read.filter(({ reading }) => !reading);
  }

  #addSections(
    folder: string,
    members: readonly MarkdownFile[],
    outside: readonly MarkdownFile[],
  ): ReadonlySet<MarkdownFile> {
    const { originals, used } = composeSections(folder, members, outside, this.#reader);
    for (const original of originals) if (original.body.sections.length) this.originals.push(original);
    for (const markdown of used) reportUnusedSettings(markdown, [], this.#reader.report);
    for (const at of [...used].flatMap(({ body }) => firstTagInProse(body) ?? [])) {
      const help = 'if they are Jinja templates, name the files themselves, as in `promptc import prompts/*.md`';
      const message = 'the tags of a section file are imported as plain text';
      this.#reader.report({ code: 'import-incomplete', at, message, help });
    }
    for (const member of members) if (!used.has(member)) this.#skip(member.file, 'no template names it');
    return used;
  }

  #addPlain(markdown: MarkdownFile): void {
    const original = textOf(markdown.body).trim() && originalOf(markdown, this.#reader.report);
    if (!original) this.#skip(markdown.file, 'empty');
    if (!original || this.#templates.has(markdown.file)) return;
    const at = isTemplate(original) ? undefined : firstTagInProse(markdown.body);
    // Jinja would print frontmatter, and text that only shows some tags seldom parses.
    if (at && !markdown.body.start && parsesAsJinja(at.source)) {
      this.#templates.add(markdown.file);
      return;
    }
    this.originals.push(original);
    const message = "this file's tags are imported as plain text";
    const help = 'if it is a Jinja template, add `.j2` to its name and import that';
    if (at) this.#reader.report({ code: 'import-incomplete', at, message, help });
  }
}

/** Finds and reads the prompts at absolute paths that exist. `ignored` holds real paths of folders to stay out of. */
export function discover(
  paths: readonly string[],
  ignored: ReadonlySet<string>,
  filters: Filters,
  reader: Reader,
): Discovered {
  return new Discovery(paths, ignored, filters, reader);
}
