// Runs the build's checks on files where they are: it adopts them in memory, and keeps only the findings.
import { isUtf8 } from 'node:buffer';
import { join } from 'node:path';
import type { Problem } from '../base/diagnostic.js';
import { fileOf } from '../base/problem-list.js';
import { type AgentFile, findAgentFiles } from '../import/adopt/agent-files.js';
import { placeAdoptees } from '../import/adopt/entries.js';
import { manifestOf, tryAdoption } from '../import/adopt/trial.js';
import { withoutEchoes, withoutManifest } from '../import/adopt/wording.js';
import type { Destination } from '../import/destination.js';
import { existingProject } from '../import/place/existing-project.js';
import type { Skipped } from '../import/read/original.js';
import type { RepoFile } from '../loading/repo-file.js';

export interface FileRules {
  /** Whether a file that is named outright is checked even if nothing marks it as an agent file. */
  readonly takesAnyNamed: boolean;
  /** Whether a build writes this real path. A fix belongs in its source then. */
  readonly isOutput: (realPath: string) => boolean;
}

interface CheckedFiles {
  readonly problems: readonly Problem[];
  readonly read: readonly AgentFile[];
  /** With those that could not be read. */
  readonly checked: readonly string[];
  readonly skipped: readonly Skipped[];
}

/** A file that another brings in is no prompt of its own, so only the checks of any text hold for it. */
const FOR_ANY_TEXT = [
  'link-broken',
  'fence-unclosed',
  'hidden-character',
  'secret-exposed',
  'conflict-markers',
  'allow-unknown',
];

/** The one piece of syntax that means something in an original, since a finding could not be allowed without it. */
const ALLOW_NOTE = /^<!--\s*promptc:\s*allow\s+\w+-.*-->$/;

/** Text that came from Handlebars or Jinja and was left half converted is worth a warning. */
const OTHER_ENGINE = /^\{\{[-~]?[ \t]*(?:[#^>!][ \t]*[a-z]|\.[a-z]|[a-z_]\w*(?:\.[a-z_]|[ \t]*\|[ \t]*[a-z]))/i;

/** In a file with tags, double braces are part of some code that it shows. */
function keepsMeaning(text: string, { source }: AgentFile): boolean {
  return ALLOW_NOTE.test(text) || (OTHER_ENGINE.test(text) && !source.text.includes('{%'));
}

/** The rules of loading say these better, since they know the repository's settings. */
function isOfLoading({ code, message }: Problem): boolean {
  return code === 'context-cut' || /Codex reads only|^Cursor does not load/.test(message);
}

export function checkFiles(destination: Destination, broughtIn: readonly RepoFile[], rules: FileRules): CheckedFiles {
  const { reader, input } = destination;
  const { folder } = input.host;
  const found = findAgentFiles(destination, {
    ownFolders: new Set(),
    owners: new Map(),
    takesAnyNamed: rules.takesAnyNamed,
  });
  const known = new Set([
    ...found.files.map(({ file }) => reader.pathOf(reader.realPath(file))),
    ...found.broken.keys(),
  ]);
  const others = broughtIn
    .filter(({ path, isHuge, bytes }) => !known.has(path) && !isHuge && isUtf8(bytes) && !bytes.includes(0))
    .map(({ path, source, bytes }): AgentFile => {
      return {
        file: join(folder, path),
        target: 'markdown',
        reading: undefined,
        source,
        saved: Buffer.from(bytes).toString(),
      };
    });
  const otherPaths = new Set(others.map(({ source }) => source.path));
  const read = [...found.files, ...others];

  const manifest = manifestOf(destination);
  const existing = manifest && existingProject(folder, manifest, { files: [], agents: [] });
  const adoptees = existing ? placeAdoptees(read, existing, reader, keepsMeaning) : [];
  const trial = manifest && adoptees.length ? tryAdoption(adoptees, manifest, destination) : undefined;
  const findings = [...found.broken.values(), ...(trial?.findings.values() ?? []), trial?.otherErrors ?? []];
  const problems = [...destination.problems.problems(), ...findings.flatMap(withoutEchoes)]
    .filter((each) => !isOfLoading(each) && (!otherPaths.has(fileOf(each)) || FOR_ANY_TEXT.includes(each.code)))
    .map((problem) => {
      const isGenerated = problem.fix?.some(({ at }) =>
        rules.isOutput(reader.files.writablePath(at.source.path) ?? ''),
      );
      return withoutManifest(isGenerated ? { ...problem, fix: undefined } : problem);
    });
  return {
    problems,
    read,
    checked: [...new Set([...read.map(({ source }) => source.path), ...found.broken.keys()])].sort(),
    skipped: found.skipped.filter(({ path }) => !otherPaths.has(path)),
  };
}
