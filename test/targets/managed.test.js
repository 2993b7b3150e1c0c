import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { LOCK, project } from '../support/project.js';
import { helperFiles } from '../support/targets.js';

const FILE = 'AGENTS.md';
const START = '<!-- promptc:start -->\n';
const END = '<!-- promptc:end -->\n';
const BLOCK = `${START}Be brief.\n${END}`;
const MANAGED = { 'agents-md': { managed: true } };
const WHOLE = ['agents-md'];

const crlf = (text) => text.replaceAll('\n', '\r\n');
const withFile = (content) => project({ ...helperFiles(MANAGED), [FILE]: content });
const CLEAN = { status: 0, codes: [] };

describe('a managed block', () => {
  it('makes the file, and takes it away again', () => {
    const folder = project(helperFiles(MANAGED)).build();
    expect(folder.read(FILE)).toBe(BLOCK);
    expect(folder.write(helperFiles([])).build().has(FILE)).toBe(false);
  });

  it.each([
    ['after a blank line', '# Ours\n', `# Ours\n\n${BLOCK}`],
    ['with CRLF', crlf('# Ours\n'), crlf(`# Ours\n\n${BLOCK}`)],
    ['after a BOM and text', '\ufeff# Ours é\n', `\ufeff# Ours é\n\n${BLOCK}`],
    ['after a BOM alone', '\ufeff', `\ufeff${BLOCK}`],
    ['after blank lines of its own', '# Ours\n\n\n', `# Ours\n\n\n\n${BLOCK}`],
    ['after a mention of a marker', 'See `<!-- promptc:end -->`.\n', `See \`<!-- promptc:end -->\`.\n\n${BLOCK}`],
  ])('is appended %s, and removed without a trace', (_how, before, after) => {
    const folder = withFile(before);
    expect(folder.build().read(FILE)).toBe(after);
    expect(folder.json('check')).toMatchObject(CLEAN);
    expect(folder.write(helperFiles([])).build().read(FILE)).toBe(before);
  });

  it('ends a last line that had no end', () => {
    expect(withFile('# Ours').build().read(FILE)).toBe(`# Ours\n\n${BLOCK}`);
  });

  it.each([
    ['between other text', (inner) => `Above\n${START}${inner}${END}Below`],
    ['with CRLF', (inner) => crlf(`Above\n${START}${inner}${END}Below\n`)],
    ['right after a BOM', (inner) => `\ufeff${START}${inner}${END}Below\n`],
    ['with mixed line ends', (inner) => `Above\nMixed\r\n${START}${inner}${END}Below\r\n`],
    ['with spaces around its markers', (inner) => `  ${START.trim()} \n${inner}\t${END.trim()}`],
  ])('is filled and updated where it stands %s', (_where, around) => {
    const folder = withFile(around(''));
    expect(folder.build().read(FILE)).toBe(around('Be brief.\n'));
    expect(folder.write({ 'sources/a.md': 'É $& $1\nTwo' }).build().read(FILE)).toBe(around('É $& $1\nTwo\n'));
    expect(folder.json('check')).toMatchObject(CLEAN);
  });

  it('is filled when only a blank line stands between its markers', () => {
    expect(withFile(`${START}\n${END}`).build().read(FILE)).toBe(BLOCK);
  });

  it('ends its last line under `trim: false`', () => {
    expect(
      project(helperFiles(MANAGED, 'Be brief.', { agent: { trim: false } }))
        .build()
        .read(FILE),
    ).toBe(BLOCK);
  });

  it("does not double the carriage return of a default's CRLF", () => {
    const folder = withFile(crlf('# Ours\n')).write(
      helperFiles(MANAGED, '{{TWO}}', { placeholders: { TWO: { default: 'a\r\nb' } } }),
    );
    expect(folder.build().read(FILE)).toBe(crlf(`# Ours\n\n${START}a\nb\n${END}`));
    expect(folder.json('check')).toMatchObject(CLEAN);
  });

  it('keeps bytes that are not UTF-8', () => {
    const ours = Buffer.from('caf\xe9\n', 'latin1');
    expect(readFileSync(withFile(ours).build().path(FILE))).toEqual(Buffer.concat([ours, Buffer.from(`\n${BLOCK}`)]));
  });

  it('is refused in a UTF-16 file', () => {
    expect(withFile(Buffer.from('\ufeffOurs\n', 'utf16le')).json('build').codes).toEqual(['encoding-invalid']);
  });

  it('counts the whole file towards the size limit', () => {
    const filling = (bytes) => `${'a'.repeat(bytes - BLOCK.length - 2)}\n`;
    expect(withFile(filling(32_768)).build().read(FILE)).toHaveLength(32_768);
    expect(withFile(filling(32_769)).json('build')).toMatchObject({ status: 1, codes: ['target-invalid'] });
  });
});

describe('edits', () => {
  const built = () => withFile('# Ours\n').build();

  it('outside the block are no drift, and last', () => {
    const folder = built();
    const lock = folder.read(LOCK);
    folder.write({ [FILE]: `# New\n${BLOCK}More\n` });
    expect(folder.json('check')).toMatchObject(CLEAN);
    expect(folder.build().read(LOCK)).toBe(lock);
    expect(folder.write({ 'sources/a.md': 'Next' }).build().read(FILE)).toBe(`# New\n${START}Next\n${END}More\n`);
  });

  it('by git, to CRLF, are no drift', () => {
    const folder = built();
    folder.write({ [FILE]: crlf(folder.read(FILE)) }).remove('.promptc');
    expect(folder.json('check')).toMatchObject(CLEAN);
    expect(folder.write({ 'sources/a.md': 'Next' }).build().read(FILE)).toBe(crlf(`# Ours\n\n${START}Next\n${END}`));
  });

  it('inside the block are refused, and force replaces only the block', () => {
    const folder = built().edit(FILE, 'brief', 'long');
    const edited = folder.read(FILE);
    expect(folder.json('check')).toMatchObject({ status: 1, codes: ['snapshot-drift'] });
    expect(folder.json('build').diagnostics).toMatchObject([
      { code: 'output-modified', file: FILE, line: 4, related: [{ file: 'sources/a.md', line: 1 }] },
    ]);
    expect(folder.read(FILE)).toBe(edited);
    expect(folder.read(folder.json('build', '--force').backups[0].copy)).toBe(edited);
    expect(folder.read(FILE)).toBe(`# Ours\n\n${BLOCK}`);
  });

  it('that deleted the block are drift, and it comes back', () => {
    const folder = built().write({ [FILE]: '# Ours\n' });
    expect(folder.json('check')).toMatchObject({ status: 1, codes: ['snapshot-drift'] });
    expect(folder.build().read(FILE)).toBe(`# Ours\n\n${BLOCK}`);
  });

  it('that only look like a merge conflict are refused', () => {
    const folder = built().edit(FILE, 'Be brief.\n', '<<<<<<< ours\nA\n=======\nB\n>>>>>>> theirs\n');
    expect(folder.json('build')).toMatchObject({ codes: ['output-modified'], written: [] });
  });

  it('leave a removed block in the middle to its neighbours', () => {
    const folder = built().write({ ...helperFiles([]), [FILE]: `Above\n${BLOCK}Below\n` });
    expect(folder.json('check').status).toBe(1);
    expect(folder.build().read(FILE)).toBe('Above\nBelow\n');
  });

  it('inside a block keep it from being removed', () => {
    const folder = built().edit(FILE, 'brief', 'long').write(helperFiles([]));
    expect(folder.json('build')).toMatchObject({ status: 0, codes: ['output-kept'] });
    expect(folder.read(FILE)).toContain('Be long.');
  });

  it('in a block that promptc never wrote are refused', () => {
    expect(withFile(`${START}Mine\n${END}`).json('build').codes).toEqual(['output-modified']);
  });
});

it.each([
  ['a start alone', `É\n${START}Text\n`, 2],
  ['an end alone', crlf(`É\nText\n${END}`), 3],
  ['an end before the start', `${END}${START}`, 1],
  ['two starts', `${START}${BLOCK}`, 2],
  ['two ends', `${BLOCK}${END}`, 4],
  ['two blocks', `\ufeff${BLOCK}\n${BLOCK}`, 5],
])('markers with %s are refused at their line, even by force', (_fault, content, line) => {
  const folder = withFile('')
    .build()
    .write({ [FILE]: content });
  for (const command of [['check'], ['build', '--force']]) {
    expect(folder.json(...command)).toMatchObject({
      status: 1,
      diagnostics: [{ code: 'target-invalid', file: FILE, line }],
    });
  }
  expect(folder.read(FILE)).toBe(content);
});

describe('switching', () => {
  it('to managed and back needs no force, and never doubles the prompt', () => {
    const folder = project(helperFiles(WHOLE)).build();
    expect(folder.write(helperFiles(MANAGED)).build().read(FILE)).toBe(BLOCK);
    expect(folder.write(helperFiles(WHOLE)).build().read(FILE)).toBe('Be brief.\n');
  });

  it('to managed knows a file that equals the prompt, with no lock', () => {
    expect(withFile('Be brief.\n').build().read(FILE)).toBe(BLOCK);
  });

  it('to managed replaces an imported original, after a copy', () => {
    const original = 'Be brief!\n';
    // The lock's own hash of that text is what `import` records.
    const earlier = JSON.parse(project(helperFiles(WHOLE, original)).build().read(LOCK));
    const imported = earlier.agents.helper.outputs.filter(({ path }) => path === FILE);
    const folder = withFile(original).write({ [LOCK]: JSON.stringify({ ...earlier, agents: {}, imported }) });
    expect(folder.read(folder.json('build').backups[0].copy)).toBe(original);
    expect(folder.read(FILE)).toBe(BLOCK);
  });

  it("from managed is refused while the file holds the user's text", () => {
    const folder = withFile('# Ours\n').build().write(helperFiles(WHOLE));
    expect(folder.json('build')).toMatchObject({ status: 1, codes: ['output-modified'] });
    expect(folder.read(FILE)).toBe(`# Ours\n\n${BLOCK}`);
  });
});
