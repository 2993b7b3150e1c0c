import type { Report } from '../base/diagnostic.js';
import { secretsIn } from '../base/secrets.js';

/** `.env`, `.env.local`, `.envrc` or `prod.env`, as either name in the first line of a file's patch. */
const ENV_FILE = /(?:\/\.env(?:rc|[._-][^/ "]*)?|\.env)(?="?(?: "?b\/|$))/g;
const ENV_SAMPLE = /\.(?:example|sample|template|dist)$/;
/** A hunk may show only the last lines of a key. */
const KEY_END = /[A-Za-z0-9+/=]\r?\n.\s{0,40}-----END [A-Z0-9 ]{0,20}PRIVATE KEY/;

function reasonToWithhold(header: string, patch: string): string | undefined {
  if (header.match(ENV_FILE)?.some((name) => !ENV_SAMPLE.test(name))) return 'it is an environment file';
  const kind = secretsIn(patch)[0]?.kind ?? (KEY_END.test(patch) && 'a private key');
  return kind ? `it holds what looks like ${kind}` : undefined;
}

/** Replaces the patch of each file that is private, or that shows a secret, with a line that says so. */
export function withholdSecrets(diff: Buffer, report: Report): Buffer {
  // Latin-1 maps each byte to one character and back, so files in any encoding come through.
  const patches = diff.toString('latin1').split(/(?<=\n)(?=diff --git )/);
  const kept = patches.map((patch) => {
    const header = patch.slice(0, patch.indexOf('\n'));
    const reason = reasonToWithhold(header, patch);
    if (!reason) return patch;
    const name = Buffer.from(/ "?b\/(.*?)"?$/.exec(header)?.[1] ?? header, 'latin1').toString();
    const help = 'if the model needs that change, describe it in your prompt';
    report({ code: 'secret-withheld', message: `the diff of ${name} is withheld, since ${reason}`, help });
    return `${header}\n(withheld, since ${reason})\n`;
  });
  return Buffer.from(kept.join(''), 'latin1');
}
