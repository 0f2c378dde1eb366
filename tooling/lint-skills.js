// A SkillScript is the body of a function, which Biome cannot parse by itself. So it checks copies that have one around them.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

const copies = 'dist/lint';
const fixes = process.argv.includes('--write');
const scripts = readdirSync('skills', { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.js'));

rmSync(copies, { recursive: true, force: true });
for (const path of scripts) {
  const body = readFileSync(`skills/${path}`, 'utf8').replace(/^(?=.)/gm, '  ');
  mkdirSync(dirname(`${copies}/${path}`), { recursive: true });
  writeFileSync(`${copies}/${path}`, `export async function run() {\n${body}}\n`);
}

const flags = ['--vcs-enabled=false', '--error-on-warnings', ...(fixes ? ['--write'] : [])];
process.exitCode = spawnSync('biome', ['check', ...flags, copies], { stdio: 'inherit', shell: true }).status ?? 1;

for (const path of fixes ? scripts : []) {
  const body = readFileSync(`${copies}/${path}`, 'utf8').split('\n').slice(1, -2).join('\n');
  writeFileSync(`skills/${path}`, `${body.replace(/^ {2}/gm, '')}\n`);
}
