import { execFile } from 'node:child_process';
import { inject } from 'vitest';
import { bin } from '../../../package.json';

/** Runs the built command. It does not block, as the test's own server may have to answer it. */
export function skillmonkey(args, browser = inject('executablePath'), program = bin.skillmonkey) {
  const options = { timeout: 55_000, env: { ...process.env, SKILLMONKEY_BROWSER: browser } };
  return new Promise((resolve) =>
    execFile(process.execPath, [program, ...args], options, (error, stdout, stderr) =>
      resolve({ status: error ? error.code : 0, stdout, stderr }),
    ),
  );
}
