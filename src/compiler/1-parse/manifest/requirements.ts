import type { Field } from '../../../base/yaml/field.js';
import { either, filledText, named, oneOrMany, optional, type Schema } from '../../../base/yaml/shapes.js';
import type { Requirement } from '../../model/fragment.js';

const condition = oneOrMany(
  either("a flag's name or a map", { scalar: filledText, map: named(oneOrMany(filledText)) }),
);

export const conditionKeys: Record<string, Schema> = {
  when: optional(condition, 'Keep it only if all of these hold.'),
  unless: optional(condition, 'Keep it only if none of these holds.'),
};

export function readRequirements(owner: Field): Requirement[] {
  if (!owner.isMap) return [];
  const read = (key: string, isNegated: boolean): Requirement[] =>
    owner.itemsOf(key).flatMap((item): Requirement[] => {
      if (!item.isMap) return [{ key: item.located, isNegated }];
      return item.entries.map((test) => ({
        key: { value: test.key, at: test.keyAt },
        values: test.items.map(({ located }) => located),
        isNegated,
      }));
    });
  return [...read('when', false), ...read('unless', true)];
}

export function describeRequirement({ key, values, isNegated }: Requirement): string {
  const names = values?.map(({ value }) => value) ?? [];
  const test = values ? `${key.value}=${names.join('|')}` : key.value;
  return `${isNegated ? 'unless' : 'when'} ${test}`;
}
