/** A comparison with NaN or undefined is always false, which would switch a safeguard off without a word. */
export function assertAmounts(options: { readonly [name: string]: number }): void {
  for (const [name, value] of Object.entries(options)) {
    if (typeof value !== 'number' || !(value >= 0)) {
      throw new RangeError(`The option ${name} must be a number, 0 or more, but it is ${String(value)}.`);
    }
  }
}
