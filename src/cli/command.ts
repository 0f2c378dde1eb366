import { realpathSync } from 'node:fs';
import type { Command } from '../core/client/settings.ts';

/** How to start this command with no PATH and no shell, as MCP clients and Windows need. */
export const ownCommand = (): Command => ({
  command: process.execPath,
  args: [realpathSync(process.argv[1] ?? '')],
});
