import { expect, test } from 'vitest';
import { SkillIndex } from '../../../../src/core/search/skill-index.ts';

const skill = (name, description, toolNames = []) => ({
  id: name,
  revisionId: description,
  name,
  description,
  toolNames,
});
const skills = [
  skill('packing', 'Suggests clothes for the weather on a trip.'),
  skill('weather', 'Forecasts for a city.'),
  skill('weather-alerts', 'Warns of storms.'),
  skill('PdfTools', 'Merging and splitting documents.', ['extractTables']),
  skill('café', 'Orders a drink.'),
  skill('tianqi', '查询城市的天气预报'),
  skill('kuki', '今天的空气质量'),
  skill('honyaku', '文章を日本語に翻訳するツール'),
];
const index = new SkillIndex();
index.sync(skills);

test.each([
  ['weather', ['weather', 'weather-alerts', 'packing']],
  ['the weather alerts', ['weather-alerts']],
  ['forec', ['weather']],
  ['merge document', ['PdfTools']],
  ['pdf', ['PdfTools']],
  ['pdftools', ['PdfTools']],
  ['table', ['PdfTools']],
  ['ＣＡＦＥ', ['café']],
  ['stroms storrms', ['weather-alerts']],
  ['天气', ['tianqi']],
  ['帮我查天气预报', ['tianqi']],
  ['翻訳', ['honyaku']],
  ['ﾂｰﾙ', ['honyaku']],
  ['zebra', []],
  ['?!', []],
])('%j finds %j', (query, ids) => expect(index.search(query)).toEqual(ids));

test('a changed or removed skill is no longer found by its old words', () => {
  const own = new SkillIndex();
  own.sync(skills);
  own.sync([skill('weather', 'Tides at a harbour.')]);
  expect([own.search('forecast'), own.search('storm'), own.search('tide')]).toEqual([[], [], ['weather']]);
});
