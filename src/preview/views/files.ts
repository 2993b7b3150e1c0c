import type { Api } from '../api.js';
import type { Builds } from '../builds.js';
import { variantOf } from '../variant.js';

/** A target's files, with the frontmatter and escaping that its runtime needs. */
export function files({ lastGood }: Builds, query: URLSearchParams): Api['files'] {
  const outputs = variantOf(lastGood, query)?.chosen.outputs;
  return outputs?.map(({ path, content, managed }) => ({ path, content, isManaged: managed !== undefined })) ?? null;
}
