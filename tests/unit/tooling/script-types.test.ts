import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { declareScriptTypes } from '../../../tooling/script-types.ts';
import { writeFolder } from '../../fixtures/folders.ts';

test('the shipped declarations are those of the contracts', async () => {
  await expect(declareScriptTypes()).toMatchFileSnapshot('../../../types/skillmonkey.d.ts');
});

test('they accept a right script, and find the mistakes in a wrong one', () => {
  const compilerOptions = { strict: true, noEmit: true, target: 'esnext', types: [] };
  const folder = writeFolder({
    'tsconfig.json': JSON.stringify({ compilerOptions, files: ['script.ts', resolve('types/skillmonkey.d.ts')] }),
    'script.ts': `export const names: string[] = (await CAT.agent.skills.list()).map(({ name }) => name);
      await CAT.agent.skills.install('---', [{ name: 'a.js', code: String(args.code ?? CAT_CONFIG.code) }]);
      await CAT.agent.skills.call('only-the-skill');
      (await CAT.agent.skills.get('may-be-missing')).prompt;`,
  });
  const { stdout } = spawnSync('npx', ['tsc', '--project', folder, '--pretty', 'false'], { encoding: 'utf8' });
  expect(stdout.match(/[\w.]+\(\d+(?=,\d+\): error)/g)).toEqual(['script.ts(3', 'script.ts(4']);
});
