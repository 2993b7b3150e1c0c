const LINE_FEED = 0x0a;
const ASCII_SPACE = new Set(Buffer.from(' \t\r\n'));

function isBlank(piece: Buffer): boolean {
  return piece.every((byte) => ASCII_SPACE.has(byte));
}

/** The line feeds that `piece` lacks to end its last line, and to leave a blank one if something follows. */
function paddingAfter(piece: Buffer, isLast: boolean): string {
  const lineEnd = piece.at(-1) === LINE_FEED ? '' : '\n';
  const endsInBlankLine = /\n\r?\n$/.test(piece.subarray(-3).toString('latin1'));
  return isLast || endsInBlankLine ? lineEnd : `${lineEnd}\n`;
}

/** Puts the pieces a blank line apart and changes none. They are bytes because a diff need not be UTF-8. */
export function joinPieces(pieces: readonly Buffer[]): Buffer {
  const kept = pieces.filter((piece) => !isBlank(piece));
  return Buffer.concat(
    kept.flatMap((piece, index) => [piece, Buffer.from(paddingAfter(piece, index === kept.length - 1))]),
  );
}
