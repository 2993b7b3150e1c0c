import { labelOf, namesTestedBy, TARGET, textsOf, variesInLoop } from '../../compiler/model.js';
import type { Switch } from '../api.js';
import { spellValue, switchedIn, type Variant } from '../variant.js';

/** The flags and run-time values that something in the agent depends on. Values that are given need no switch. */
export function switchesOf({ built, chosen, rendering }: Variant, query: URLSearchParams): Switch[] {
  const { space } = built;
  const switched = switchedIn(built, query);
  const tested = namesTestedBy(textsOf(built));
  return [...space.defaults]
    .filter(([name]) => tested.has(name) && name !== TARGET && !variesInLoop(name))
    .filter(([name]) => !rendering || typeof name === 'string')
    .map(([name, usual]) => {
      const asked = chosen.space.defaults.get(name);
      const value = chosen.values.get(name) ?? usual;
      return {
        name: labelOf(name),
        value: spellValue(name, value),
        values: space.valuesOf(name).map((each) => spellValue(name, each)),
        isSwitched: rendering ? switched.has(name) : asked !== usual,
        isFixed: asked !== value,
      };
    });
}
