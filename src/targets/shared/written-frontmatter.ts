const BLOCK = /^---\n(?:(.*?\n)??)---\n/s;

/** The frontmatter of an output, in the one form that promptc writes: with its fences, and the YAML between them. */
export function writtenFrontmatter(output: string): { readonly block: string; readonly yaml: string } | undefined {
  const [block, yaml = ''] = BLOCK.exec(output) ?? [];
  return block === undefined ? undefined : { block, yaml };
}
