// Plain JavaScript, because it runs before anything is installed.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

/** @type {(path: string) => number} */
const modifiedAtMs = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

// npm would link the global package to a temporary clone and then delete that: https://github.com/npm/cli/issues/9406
const { npm_config_global: isGlobal, npm_config_install_links: isCopied } = process.env;
if (isGlobal === 'true' && isCopied !== 'true' && process.cwd().includes('_cacache')) {
  console.error('To install Skillmonkey globally from a git URL, add --install-links to the command.');
  process.exit(1);
}

// npm writes this file last, so an interrupted install counts as missing.
if (modifiedAtMs('node_modules/.package-lock.json') < modifiedAtMs('package-lock.json')) {
  console.error('Installing dependencies…');
  // No dependency needs its install script, so none gets to run one.
  const flags = '--include=dev --ignore-scripts --no-audit --no-fund --loglevel=error';
  // `npm install --global` of a git URL hands its settings down to this.
  execSync(`npm ci ${flags} --no-global --location=project --prefix .`, { stdio: ['ignore', 2, 2] });
}
