/** The words with which messages say where names are declared, which is not always in a manifest. */
export interface Advice {
  /** As in "although … NAME". */
  readonly declarer: string;
  readonly declare: string;
  /** As in "list NAME under …". */
  readonly literalKey: string;
  declareFlag(name: string): string;
}

export const MANIFEST_ADVICE: Advice = {
  declarer: 'the manifest declares',
  declare: 'declare it under `vars` or `placeholders`',
  literalKey: '`literal`',
  declareFlag: (name) => `declare it at the top of the manifest: \`flags: { ${name}: false }\``,
};
