import { groupBy } from '../base/collections.js';
import { nameOf } from '../loading/paths.js';

/** Finds paths by how they end. */
export class PathIndex {
  readonly #byName: ReadonlyMap<string, readonly string[]>;

  constructor(paths: Iterable<string>) {
    this.#byName = groupBy(paths, nameOf);
  }

  /** `ending` is made of whole names. */
  endingIn(ending: string): string[] {
    return (this.#byName.get(nameOf(ending)) ?? []).filter((path) => path === ending || path.endsWith(`/${ending}`));
  }
}
