import { type Plan, planChanges } from '../../snapshot/plan/plan.js';
import { lockPathOf, type OpenedProject } from '../context/project.js';
import type { Compiled } from './compile.js';
import { withIgnoredOutputs } from './ignored-outputs.js';
import type { Previous } from './previous.js';

/** Works out what a build would change. It writes nothing. */
export function planWrites(compilation: Compiled, previous: Previous, project: OpenedProject): Plan {
  const { files, observations, lockName, state } = project;
  const plan = planChanges({
    manifest: compilation.project?.manifest ?? { lock: 'full', agents: [], mirrors: [] },
    snapshots: compilation.snapshots,
    isWholeProject: compilation.isWholeProject,
    outputPaths: compilation.outputPaths,
    stored: previous.stored,
    record: previous.record,
    history: previous.history,
    orphans: previous.orphans,
    allAgents: compilation.agents,
    files,
    lockName,
    reservedPaths: [files.writablePath(lockName) ?? lockPathOf(project), state.path],
    modeOf: (realPath) => observations.ask('mode', realPath),
    read: (realPath) => observations.ask('own', realPath),
  });
  return plan.lock.paths ? withIgnoredOutputs(plan, compilation, previous.record, project) : plan;
}
