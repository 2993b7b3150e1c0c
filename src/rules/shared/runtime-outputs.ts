import type { BuiltAgent, Output } from '../../compiler/model.js';

/** The files from which a runtime reads the agent's text in the repository. An application's are not among them. */
export function runtimeOutputsOf({ outputs }: BuiltAgent): Output[] {
  return outputs.filter(({ isReadByRuntime }) => isReadByRuntime);
}
