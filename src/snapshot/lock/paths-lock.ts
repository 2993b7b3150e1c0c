import type { BuiltAgent } from '../../compiler/model.js';
import { placeKey, splitKey } from '../managed-block.js';

/** All that a format 2 lock holds: the `placeKey` of each agent's outputs, in the manifest's order. */
export type OwnedPaths = ReadonlyMap<string, readonly string[]>;

/** The key that ends every list, so that no other line gains or loses a comma. */
export const END_OF_LIST = '';

export function pathsOf(agents: readonly BuiltAgent[]): OwnedPaths {
  return new Map(agents.map(({ name, outputs }) => [name, outputs.map((output) => placeKey(output.path, output))]));
}

export function allPaths(paths: OwnedPaths | undefined): Set<string> {
  return new Set([...(paths?.values() ?? [])].flat());
}

/** Names and order do not count, so the lock changes only when an output is added or removed. */
export function hasSamePaths(a: OwnedPaths, b: OwnedPaths): boolean {
  const [first, second] = [allPaths(a), allPaths(b)];
  return first.size === second.size && [...first].every((path) => second.has(path));
}

/**
 * Git cannot merge changes to neighbouring lines, or two additions at one place. So the lock mirrors the manifest: its
 * agents come in the same order, and each has a first and a last line that never change. A sorted list would conflict
 * wherever two new names happen to sort together.
 */
export function agentLines(name: string, paths: readonly string[]): string {
  const lines = [
    ...paths.map(splitKey).map(({ path, managed = true }) => `${JSON.stringify(path)}: ${JSON.stringify(managed)}`),
    `"${END_OF_LIST}": null`,
  ];
  return `${JSON.stringify(name)}: {\n      ${lines.join(',\n      ')}\n    }`;
}
