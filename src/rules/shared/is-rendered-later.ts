import type { AgentSpec, Manifest } from '../../compiler/model.js';

/** Whether a program fills in the agent's values, through a `module` or `python` target. */
export function isRenderedLater({ targets }: AgentSpec, manifest: Manifest): boolean {
  return targets.some(({ name }) => manifest.targets.get(name)?.isRenderedLater);
}
