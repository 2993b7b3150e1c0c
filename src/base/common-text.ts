function commonLength(most: number, isSame: (from: number, to: number) => boolean): number {
  let length = 0;
  for (let step = 4096; step >= 1; step >>= 2)
    while (length + step <= most && isSame(length, length + step)) length += step;
  return length;
}

export function commonPrefixLength(a: string, b: string): number {
  return commonLength(Math.min(a.length, b.length), (from, to) => a.slice(from, to) === b.slice(from, to));
}

export function commonSuffixLength(a: string, b: string): number {
  const tail = (text: string, from: number, to: number): string => text.slice(text.length - to, text.length - from);
  return commonLength(Math.min(a.length, b.length), (from, to) => tail(a, from, to) === tail(b, from, to));
}
