import { type Secret, secretsIn } from '../base/secrets.js';
import type { Span } from '../base/source-file.js';
import { type Output, type Rule, SourceMap } from '../compiler/model.js';

const ALLOW_BY_NOTE = 'put `<!-- promptc: allow secret-exposed -->` above it';
const ALLOW_BY_RULES = 'give the agent `rules: { secret-exposed: off }`';

function placeOf({ start, end }: Secret, { segments, content, copy, at }: Output): Span {
  if (copy) return { source: { path: copy.from.path, text: content }, start, end };
  const [first] = new SourceMap(segments).slice(start, end);
  return first?.kind === 'var' ? first.definedAt : (first?.origin ?? at);
}

export const secretExposed: Rule<'secret-exposed'> = {
  code: 'secret-exposed',
  severity: 'error',
  canBeAllowed: true,
  checksMirrors: true,
  summary: 'An output holds a private key, or a token of a well-known form.',
  reason:
    "Outputs are committed, and sent to a model's provider. Side files, vars and settings count too. See " +
    '[Secrets](checks.md#secrets) for the forms.',
  bad: [{ text: '-----BEGIN PRIVATE KEY-----\nbm90IGEga2V5\n-----END PRIVATE KEY-----\n' }],
  good: [{ text: 'A token looks like `ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx`. Read yours from `$GITHUB_TOKEN`.\n' }],
  checkAgent({ outputs }, _project, report) {
    for (const output of outputs) {
      for (const secret of secretsIn(output.content)) {
        const at = placeOf(secret, output);
        const allow = !output.copy && at.source.path.endsWith('.md') ? ALLOW_BY_NOTE : ALLOW_BY_RULES;
        const help = `remove it, and revoke it if it was ever shared; if it is no secret, ${allow}`;
        report({ at, message: `this looks like ${secret.kind}`, help });
      }
    }
  },
};
