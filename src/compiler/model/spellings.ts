export const SPELLINGS = ['<<NAME>>', '{{NAME}}', '$<NAME>', '${NAME}'] as const;

export type Spelling = (typeof SPELLINGS)[number];

export function openerOf(spelling: Spelling): string {
  return spelling.slice(0, 2);
}

export function closerOf(spelling: Spelling): string {
  return spelling.slice(6);
}

export function spell(name: string, spelling: Spelling): string {
  return openerOf(spelling) + name + closerOf(spelling);
}
