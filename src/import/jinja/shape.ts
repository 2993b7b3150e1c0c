import { remembered } from '../../base/collections.js';
import type { ValueType } from '../../runtime/value-type.js';

/** What a template's uses say of one value. */
export class Shape {
  readonly parent: Shape | undefined;
  readonly fields = new Map<string, Shape>();
  /** The items that are taken by a fixed index, or by a loop that names several. */
  readonly parts = new Map<number, Shape>();
  /** What a loop over it gives. There are several for a list that the template builds itself. */
  items: Shape[] | undefined;
  /** What is looked up under any key. */
  values: Shape[] | undefined;
  /** For a pair that `.items()` gives: its second part. */
  pair: Shape[] | undefined;
  /** The texts that `in` looks for. If it is a record, they are fields. */
  readonly askedKeys = new Set<string>();
  readonly kinds = new Set<'map' | 'number' | 'string'>();
  /** Whether the template asks if it is there. */
  isTested = false;
  /** Whether some use of it stands under no test but those on what holds it. */
  isCertain = false;
  /** How many tests stood around the place where it got its name. */
  readonly depth: number;

  constructor(parent?: Shape, depth = parent?.depth ?? 0) {
    this.parent = parent;
    this.depth = depth;
  }

  field(name: string): Shape {
    return remembered(this.fields, name, () => new Shape(this));
  }

  part(index: number): Shape[] {
    if (this.pair) return index ? this.pair : [];
    if (this.items && this.items[0]?.parent !== this) return this.items;
    return [remembered(this.parts, index, () => new Shape(this))];
  }

  item(depth: number): Shape[] {
    this.items ??= [new Shape(this, depth)];
    return this.items;
  }

  value(depth: number): Shape[] {
    this.values ??= [new Shape(this, depth)];
    return this.values;
  }

  isOrIsIn(other: Shape): boolean {
    return this === other || (this.parent?.isOrIsIn(other) ?? false);
  }
}

export function listOf(items: Shape[]): Shape[] {
  return [Object.assign(new Shape(), { items })];
}

/** A field is required only if each of the shapes that stand for the record is sure to use it. */
function recordOf(shapes: readonly Shape[], others: readonly Shape[]): ValueType {
  const names = new Set(shapes.flatMap(({ fields, askedKeys }) => [...fields.keys(), ...askedKeys]));
  const isUniform = shapes.every(({ parent }) => !parent || parent.parts.size < 2);
  const fields = [...names].map((name): [string, ValueType] => {
    const uses = shapes.flatMap(({ fields: own }) => own.get(name) ?? []);
    const isRequired =
      isUniform &&
      uses.some(({ isCertain }) => isCertain) &&
      !uses.some(({ isTested }) => isTested) &&
      !shapes.some(({ askedKeys }) => askedKeys.has(name));
    return [isRequired ? name : `${name}?`, typeOfShapes(uses)];
  });
  const isMap = others.length > 0 || shapes.some(({ kinds }) => kinds.has('map'));
  return Object.fromEntries([...fields, ...(isMap ? [['*', typeOfItems(others)]] : [])]);
}

/** An item cannot be declared optional, so one that may be null is anything. */
function typeOfItems(items: readonly Shape[]): ValueType {
  return items.some(({ isTested }) => isTested) ? 'any' : typeOfShapes(items);
}

function listTypeOf(shapes: readonly Shape[]): ValueType {
  const items = shapes.flatMap((shape) => shape.items ?? []);
  const parts = shapes.flatMap((shape) => [...shape.parts.values()]);
  // Items that are taken one by one may each be another thing, unless each has fields.
  const isTuple = shapes.some((shape) => shape.parts.size > 1) && parts.some(({ fields }) => !fields.size);
  const item = isTuple ? 'any' : typeOfItems([...items, ...parts]);
  // A text has an index too.
  return items.length || item !== 'any' ? [item] : 'any';
}

/** The type of a value that all of these stand for. It is `any` where the template does not say, or says two things. */
export function typeOfShapes(shapes: readonly Shape[]): ValueType {
  const some = (test: (shape: Shape) => unknown): boolean => shapes.some(test);
  const values = shapes.flatMap((shape) => shape.values ?? []);
  const isList = some(({ items, parts }) => items || parts.size);
  const hasFields = some(({ fields }) => fields.size);
  const scalars = (['number', 'string'] as const).filter((kind) => some(({ kinds }) => kinds.has(kind)));
  if (scalars.length) return scalars.length > 1 || isList || hasFields || values.length ? 'any' : (scalars[0] ?? 'any');
  if (some(({ kinds }) => kinds.has('map'))) return recordOf(shapes, values);
  if (hasFields) return isList ? 'any' : recordOf(shapes, values);
  // A key that is worked out may be a list's index as well as a map's key.
  return isList && !values.length ? listTypeOf(shapes) : 'any';
}
