export function getByName<T extends { readonly name: string }>(items: readonly T[], name: string, kind: string): T {
  const found = items.find((item) => item.name === name);
  if (found) return found;
  const available = items.map((item) => item.name).join(', ') || 'none';
  throw new Error(`There is no ${kind} named "${name}". Available: ${available}.`);
}
