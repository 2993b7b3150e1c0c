import { labelOf, namesTestedBy, TARGET, textsOf, variesInLoop } from '../../compiler/index.js';
import type { Switch } from '../api.js';
import { spellValue, type Variant } from '../variant.js';

/** The flags and run-time values that something in the agent depends on. */
export function switchesOf({ built, chosen }: Variant): Switch[] {
  const { space } = built;
  const tested = namesTestedBy(textsOf(built));
  return [...space.defaults]
    .filter(([name]) => tested.has(name) && name !== TARGET && !variesInLoop(name))
    .map(([name, usual]) => {
      const asked = chosen.space.defaults.get(name);
      const value = chosen.values.get(name) ?? usual;
      return {
        name: labelOf(name),
        value: spellValue(name, value),
        values: space.valuesOf(name).map((each) => spellValue(name, each)),
        isSwitched: asked !== usual,
        isFixed: asked !== value,
      };
    });
}
