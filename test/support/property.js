import fc from 'fast-check';

/** The same cases in every run. A long hunt sets PROPERTY_SEED and PROPERTY_RUNS. */
export function settings(numRuns) {
  return { seed: Number(process.env.PROPERTY_SEED ?? 1), numRuns: Number(process.env.PROPERTY_RUNS ?? numRuns) };
}

/** Text made of these pieces, which finds the corners of a syntax far sooner than random characters do. */
export function textOf(pieces, maxLength = 30) {
  return fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((chosen) => chosen.join(''));
}
