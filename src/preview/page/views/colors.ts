import type { AgentView } from '../../api.js';

const HUES = [268, 185, 60, 340, 145, 230, 25, 305, 105];

/** The style that colours each category. Those left out by a switch keep their turn if they have a budget. */
export function categoryColors({ budgets, blocks }: AgentView): (category: string) => string {
  const named = [...budgets, ...blocks].map(({ category }) => category);
  const categories = [...new Set(named.filter((category) => category !== 'total'))];
  return (category) => {
    const hue = HUES[categories.indexOf(category) % HUES.length];
    return `--color: ${hue === undefined ? 'var(--muted)' : `oklch(0.68 0.14 ${hue})`};`;
  };
}
