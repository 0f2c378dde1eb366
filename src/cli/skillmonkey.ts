#!/usr/bin/env node
import { Command } from 'commander';
import { description, version } from '../../package.json';
import { messageOf } from '../core/errors.ts';
import { start } from './start.ts';

const program = new Command('skillmonkey').description(description).version(version);

program
  .command('start')
  .description('open a browser with Skillmonkey loaded, and run the demo in it')
  .option('--headless', 'show no window: print the results of the demo and exit')
  .option('--profile <dir>', 'the browser profile (default: ~/.skillmonkey/profile, or a throw-away one when headless)')
  .action(start);

program.parseAsync().catch((error: unknown) => {
  console.error(`skillmonkey: ${messageOf(error)}`);
  process.exitCode = 1;
});
