import type { Problem } from '../../base/diagnostic.js';
import type { FileSystem } from '../../base/files/file-system.js';
import { ProblemList } from '../../base/problem-list.js';
import { Destination } from '../destination.js';
import { existingProject } from '../place/existing-project.js';
import type { ImportInput } from '../plan.js';
import type { Skipped } from '../read/original.js';
import { type AgentFile, findAgentFiles } from './agent-files.js';
import { placeAdoptees } from './entries.js';
import { manifestOf, tryAdoption } from './trial.js';
import { withoutEchoes, withoutManifest } from './wording.js';

export interface Linted {
  readonly problems: ProblemList;
  readonly files: FileSystem;
  readonly checked: readonly string[];
  readonly skipped: readonly Skipped[];
}

interface LintRules {
  /** Whether a file that is named outright is checked even if nothing marks it as an agent file. */
  readonly takesAnyNamed: boolean;
  /** Whether a build writes this real path. A fix belongs in its source then. */
  readonly isOutput: (realPath: string) => boolean;
}

/** The one piece of syntax that means something in an original, since a finding could not be allowed without it. */
const ALLOW_NOTE = /^<!--\s*promptc:\s*allow\s+\w+-.*-->$/;

/** Text that came from Handlebars or Jinja and was left half converted is worth a warning. */
const OTHER_ENGINE = /^\{\{[-~]?[ \t]*(?:[#^>!][ \t]*[a-z]|\.[a-z]|[a-z_]\w*(?:\.[a-z_]|[ \t]*\|[ \t]*[a-z]))/i;

/** In a file with tags, double braces are part of some code that it shows. */
function keepsMeaning(text: string, { source }: AgentFile): boolean {
  return ALLOW_NOTE.test(text) || (OTHER_ENGINE.test(text) && !source.text.includes('{%'));
}

/** Adopts in memory, into a manifest that is not on disk, and keeps only the findings. */
export function lintOriginals(input: ImportInput, { takesAnyNamed, isOutput }: LintRules): Linted {
  const destination = new Destination(input);
  const { reader } = destination;
  destination.reportMissingPaths();
  const manifest = manifestOf(destination);
  if (!manifest || destination.hasFailed)
    return { problems: destination.problems, files: reader.files, checked: [], skipped: [] };

  const found = findAgentFiles(destination, {
    ownFolders: new Set(),
    owners: new Map(),
    takesAnyNamed,
  });
  const existing = existingProject(input.host.folder, manifest, { files: [], agents: [] });
  const adoptees = placeAdoptees(found.files, existing, reader, keepsMeaning);
  const trial = adoptees.length ? tryAdoption(adoptees, manifest, destination) : undefined;

  const problems = new ProblemList();
  const report = (problem: Problem): void => {
    const isGenerated = problem.fix?.some(({ at }) => isOutput(reader.files.writablePath(at.source.path) ?? ''));
    problems.report(withoutManifest(isGenerated ? { ...problem, fix: undefined } : problem));
  };
  const findings = [...found.broken.values(), ...(trial?.findings.values() ?? []), trial?.otherErrors ?? []];
  [...destination.problems.problems(), ...findings.flatMap(withoutEchoes)].forEach(report);
  return {
    problems,
    files: reader.files,
    checked: [...new Set([...adoptees.map(({ source }) => source.path), ...found.broken.keys()])].sort(),
    skipped: found.skipped,
  };
}
