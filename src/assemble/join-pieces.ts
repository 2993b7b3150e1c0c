const LINE_FEED = 0x0a;
const ASCII_SPACE = new Set(Buffer.from(' \t\r\n'));

/** Its lines from the first that is not blank to the last, or nothing. */
function filledLines(piece: Buffer): Buffer[] {
  const isFilled = (byte: number): boolean => !ASCII_SPACE.has(byte);
  const first = piece.findIndex(isFilled);
  if (first === -1) return [];
  const lineEnd = piece.indexOf(LINE_FEED, piece.findLastIndex(isFilled));
  return [piece.subarray(piece.lastIndexOf(LINE_FEED, first) + 1, lineEnd === -1 ? undefined : lineEnd)];
}

/** Puts the pieces exactly one blank line apart. They are bytes because a diff need not be UTF-8. */
export function joinPieces(pieces: readonly Buffer[]): Buffer {
  const kept = pieces.flatMap(filledLines);
  return Buffer.concat(kept.flatMap((piece, index) => [piece, Buffer.from(index < kept.length - 1 ? '\n\n' : '\n')]));
}
