export interface Arguments {
  readonly positionals: readonly string[];
  has(flag: string): boolean;
  /** The last value given. */
  text(flag: string): string | undefined;
  /** Every value given, for a flag that may be repeated. */
  texts(flag: string): readonly string[];
}
