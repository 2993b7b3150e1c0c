const SLASH = 0x2f;

function isDigit(code: number): boolean {
  return code >= 0x30 && code <= 0x39;
}

function endOfDigits(text: string, start: number): number {
  let end = start;
  while (end < text.length && isDigit(text.charCodeAt(end))) end++;
  return end;
}

/** By the value of two runs of digits, however long they are. */
function compareNumbers(a: string, b: string): number {
  const paddedA = a.padStart(b.length, '0');
  const paddedB = b.padStart(a.length, '0');
  return paddedA < paddedB ? -1 : Number(paddedA > paddedB);
}

/** `2-x` before `10-x`, otherwise by code point, a path segment at a time. The locale plays no part. */
export function compareNaturally(a: string, b: string): number {
  let inA = 0;
  let inB = 0;
  while (inA < a.length && inB < b.length) {
    const codeA = a.codePointAt(inA) ?? 0;
    const codeB = b.codePointAt(inB) ?? 0;
    if (isDigit(codeA) && isDigit(codeB)) {
      const endA = endOfDigits(a, inA);
      const endB = endOfDigits(b, inB);
      const order = compareNumbers(a.slice(inA, endA), b.slice(inB, endB));
      if (order) return order;
      inA = endA;
      inB = endB;
    } else if (codeA !== codeB) {
      return (codeA === SLASH ? 0 : codeA) - (codeB === SLASH ? 0 : codeB);
    } else {
      inA++;
      inB++;
    }
  }
  return a.length - inA - (b.length - inB) || (a < b ? -1 : Number(a > b));
}

/** The positions of a longest strictly rising run through `values`: what stayed in order, so the rest moved. */
export function longestRisingRun(values: readonly number[]): Set<number> {
  const tails: number[] = [];
  const previous: (number | undefined)[] = [];
  values.forEach((value, position) => {
    const length = tails.findLastIndex((tail) => (values[tail] ?? 0) < value) + 1;
    previous[position] = tails[length - 1];
    tails[length] = position;
  });
  const run = new Set<number>();
  for (let position = tails.at(-1); position !== undefined; position = previous[position]) run.add(position);
  return run;
}
