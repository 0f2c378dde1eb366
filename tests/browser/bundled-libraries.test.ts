import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { docxOf, formPdf, pdfOf, picturedDocx, xlsxOf } from '../fixtures/documents.ts';
import { chooseBackup, confirmImport, exportBackup } from './support/backups.ts';
import { failure } from './support/driver.ts';
import { startExtension, useExtension } from './support/extension.ts';
import { findSkill, oneScript } from './support/skills.ts';
import { dumpDatabase, expectSoundStore } from './support/store.ts';

const extension = useExtension();
let skills;
beforeAll(async () => {
  skills = await extension.driver('app');
});

/** Runs a function as a skill's script, with the file's bytes. */
async function runWith(names, file, main) {
  const body = `return (${main})(Uint8Array.fromBase64(args.file))`;
  await skills.installScript('user', body, '@param file string', ...names.map((name) => `@require bundled:${name}`));
  return skills.call('user', 'main', { file: Buffer.from(await file).toString('base64') });
}

describe('a script that was written for the libraries of 0.3.0', () => {
  test.each([[['pdfjs']], [['pdfjs', 'pdfjs-worker']], [['pdfjs-worker', 'pdfjs']]])(
    'opens a PDF in each way, with %j',
    async (names) => {
      const texts = await runWith(names, pdfOf('Hello'), async (bytes) => {
        const library = window['pdfjs-dist/build/pdf'];
        pdfjsLib.GlobalWorkerOptions.workerSrc = '';
        const texts = [];
        for (const source of [bytes.slice(), bytes.slice().buffer, { data: bytes, isEvalSupported: false }]) {
          const pdf = await library.getDocument(source).promise;
          texts.push((await (await pdf.getPage(1)).getTextContent()).items[0].str);
          await pdf.destroy();
        }
        return texts;
      });
      expect(texts).toEqual(['Hello', 'Hello', 'Hello']);
    },
  );

  test('opens a PDF by its address', async () => {
    extension.server.serve('http://docs.test/two.pdf', pdfOf('One', 'Two'));
    const count = async () => (await pdfjsLib.getDocument('http://docs.test/two.pdf').promise).numPages;
    expect(await extension.approved(runWith(['pdfjs'], '', count))).toBe(2);
  });

  test('reads a PDF’s fields, attachments and metadata as plain objects', async () => {
    const found = await runWith(['pdfjs'], formPdf(), async (data) => {
      const pdf = await pdfjsLib.getDocument({ data }).promise;
      const { info, metadata } = await pdf.getMetadata();
      return [
        [info.Title, info.Custom.Team, metadata.getAll(), metadata.has('dc:format')],
        (await pdf.getFieldObjects()).who[0].value,
        new TextDecoder().decode((await pdf.getAttachments())['note.txt'].content),
        Object.keys(await pdf.getDestinations()),
        (await pdf.getMarkInfo()).Marked,
      ];
    });
    expect(found).toEqual([
      ['Order form', 'Sales', { 'dc:format': 'application/pdf' }, true],
      'Ada',
      'Tea',
      ['top'],
      true,
    ]);
  });

  test('hears that a file is no PDF', async () => {
    const open = (data) => pdfjsLib.getDocument(data).promise.catch(({ name }) => name);
    expect(await runWith(['pdfjs'], 'Dear reader', open)).toBe('InvalidPDFException');
  });

  test('converts a Word document, and reads its pictures as Buffers', async () => {
    const toHtml = ({ buffer }) =>
      new Promise((resolve) => mammoth.convertToHtml({ arrayBuffer: buffer }, { styleMap: 'b => em' }).done(resolve));
    expect((await runWith(['mammoth'], docxOf('Größe'), toHtml)).value).toBe('<p><em>Größe</em></p>');

    const withPicture = ({ buffer }) => {
      const convertImage = mammoth.images.imgElement(async (image) => ({
        src: `${await image.read('base64')} ${(await image.readAsBuffer()).toString('hex')}`,
      }));
      return mammoth.convertToHtml({ arrayBuffer: buffer }, { convertImage });
    };
    expect((await runWith(['mammoth'], picturedDocx('PNG'), withPicture)).value).toBe('<img src="UE5H 504e47" />');
  });

  test('reads and writes a workbook', async () => {
    const csv = await runWith(['xlsx'], xlsxOf({ Trips: [['Malmö', 12]] }), (bytes) => {
      const book = XLSX.read(bytes, { type: 'array' });
      XLSX.utils.sheet_add_aoa(book.Sheets.Trips, [['東京', 7]], { origin: -1 });
      return XLSX.utils.sheet_to_csv(XLSX.read(XLSX.write(book, { type: 'base64', bookType: 'xlsx' })).Sheets.Trips);
    });
    expect(csv).toBe('Malmö,12\n東京,7');
  });
});

test('a skill that 0.3.0 installed keeps its revision and approval, and runs the current libraries', async () => {
  const released = `papaparse xlsx mammoth pdfjs pdfjs-worker prettier prettier-babel prettier-estree readability
    turndown turndown-gfm`.split(/\s+/);
  const tags = ['@grant CAT.agent.opfs', ...released.map((name) => `@require bundled:${name}`)];
  const files = oneScript('earlier', 'return [XLSX.version, pdfjsLib.version]', ...tags);
  const install = () => extension.installSkill(files);
  const id = await install();
  // What 0.3.0 gives for these files.
  const revisionId = '9f2969281722020d35b1181f9a66664b96e035a98c75012d934bd149521c2cdd';
  expect((await findSkill(extension, 'earlier')).revisionId).toBe(revisionId);

  // That release kept a copy of each library in the revision.
  await extension.evaluate(async (revisionId) => {
    const result = (request) =>
      new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
    const transaction = (await result(indexedDB.open('skillmonkey'))).transaction(['revisions', 'files'], 'readwrite');
    const revision = await result(transaction.objectStore('revisions').get(revisionId));
    for (const file of revision.files.filter(({ path }) => path.includes('bundled:'))) file.digest = 'stale';
    transaction.objectStore('files').put({ digest: 'stale', bytes: new TextEncoder().encode('throw "stale"') });
    await result(transaction.objectStore('revisions').put({ ...revision, digests: [...revision.digests, 'stale'] }));
  }, revisionId);
  await extension.stopServiceWorker();

  const versionOf = (name) => JSON.parse(readFileSync(`node_modules/${name}/package.json`, 'utf8')).version;
  const versions = ['0.20.3', versionOf('pdfjs-dist')];
  expect(await extension.approved(skills.call('earlier', 'main'))).toEqual(versions);
  await install();
  expect(await skills.call('earlier', 'main')).toEqual(versions);

  // Once the revision is stored anew, nothing holds the copies.
  await extension.installSkill(oneScript('earlier', 'return 1'));
  expect(await install()).toBe(id);
  expect((await dumpDatabase(extension)).tables.files.rows.map(({ digest }) => digest)).not.toContain('stale');
  await expectSoundStore(extension);
});

test('a backup keeps the revision of a skill with a bundled library', async () => {
  await extension.installSkill(oneScript('saved', 'return Papa.parse("a,b").data', '@require bundled:papaparse'));
  const other = await startExtension();
  await confirmImport(await chooseBackup(other, await exportBackup(extension, false)));
  const { id, revisionId } = await findSkill(other, 'saved');
  expect(revisionId).toBe((await findSkill(extension, 'saved')).revisionId);
  expect(await other.api('runs.start', { id, revisionId, scriptName: 'main', params: {} })).toEqual([['a', 'b']]);
});

test.each(['bundled:cmaps/Unknown-H.bcmap', 'bundled:cmaps/../../manifest.json', 'bundled:xlsx'])(
  'fetch gives a script the character maps, but not %s',
  async (url) => {
    const size = (url) => skills.run('fetches', `return (await (await fetch('${url}')).bytes()).length`);
    expect(await size('bundled:cmaps/H.bcmap')).toBe(readFileSync('node_modules/pdfjs-dist/cmaps/H.bcmap').length);
    expect((await failure(size(url))).message).toContain('No bundled library has the file');
  },
);
