/** 8400 as `8,400`, whatever the locale. */
export function formatNumber(value: number): string {
  return String(value).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function formatDelta(value: number): string {
  return value === 0 ? '±0' : `${value > 0 ? '+' : '-'}${formatNumber(Math.abs(value))}`;
}

export function plural(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** The first few items, and how many more there are. */
export function listOf(items: Iterable<string>, most = 12): string {
  const all = [...items];
  const shown = all.slice(0, most).join(', ');
  return all.length > most ? `${shown} and ${formatNumber(all.length - most)} more` : shown;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
