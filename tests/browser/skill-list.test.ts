import JSZip from 'jszip';
import { beforeAll, expect, test } from 'vitest';
import { useExtension } from './support/extension.ts';
import { button, download, link, oneScript } from './support/skills.ts';

const extension = useExtension();
let page;
beforeAll(async () => {
  const described = {
    packing: 'Clothes for the weather.',
    weather: 'Forecasts.',
    tianqi: '查询城市的天气预报',
    honyaku: '文章を翻訳する',
  };
  for (const [name, text] of Object.entries(described)) {
    await extension.installSkill({ 'SKILL.md': `---\nname: ${name}\ndescription: ${text}\n---` });
  }
  page = await extension.openOptions('skills');
});

const names = () => expect.poll(() => page.locator('.row h2 a').allInnerTexts());
const search = (text) => page.getByRole('searchbox').fill(text);

test.each([
  ['weather', ['weather', 'packing']],
  ['天气', ['tianqi']],
  ['翻訳', ['honyaku']],
])('the search %s ranks %j', async (query, expected) => {
  await search(query);
  await names().toEqual(expected);
});

test('Back returns to the same search', async () => {
  await search('weather');
  await link(page, 'packing').click();
  await page.getByRole('heading', { name: 'packing', level: 1 }).waitFor();
  await page.goBack();
  await names().toEqual(['weather', 'packing']);
});

test('bulk actions touch only what is found and ticked, and a removal can be undone', async () => {
  await search('weather');
  await names().toHaveLength(2);
  await page.getByLabel('Select all').check();
  await button(page, 'Disable').click();
  const { bytes } = await download(page, button(page, 'Export ZIP'));
  expect(Object.keys((await JSZip.loadAsync(bytes)).files)).toEqual(['weather/SKILL.md', 'packing/SKILL.md']);

  await search('');
  await page.getByLabel('Show').selectOption('Switched off');
  await names().toEqual(['packing', 'weather']);
  await page.getByLabel('Show').selectOption('All skills');
  await button(page, 'Remove').click();
  await names().toEqual(['honyaku', 'tianqi']);
  await button(page, 'Undo').click();
  await names().toHaveLength(4);
});

test('removing a skill on its own page leads back to the list, with Undo', async () => {
  await link(page, 'tianqi').click();
  await page.getByRole('heading', { name: 'tianqi', level: 1 }).waitFor();
  await button(page, 'Remove tianqi').click();
  await names().toEqual(['honyaku', 'packing', 'weather']);
  await button(page, 'Undo').click();
  await names().toContain('tianqi');
});

test('of 5,000 skills a page of rows is rendered, more on scrolling, and any can be found and switched', async () => {
  await extension.installSkill(oneScript('seed', ''));
  await extension.multiplySkill('seed', 5000);
  await page.reload();
  await page.getByText('Skills: 5,005').waitFor();
  await names().toHaveLength(50);
  await page.keyboard.press('End');
  await names().toHaveLength(100);

  await search('seed-4321');
  await names().toEqual(['seed-4321']);
  await page.getByRole('switch', { name: 'seed-4321' }).uncheck();
  await search('');
  await page.getByLabel('Show').selectOption('Switched off');
  await names().toEqual(['packing', 'seed-4321', 'weather']);
});
