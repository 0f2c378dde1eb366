import { McpServer } from '@modelcontextprotocol/server';
import { SkillsExtension } from '@modelcontextprotocol/server/ext/skills';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { version } from '../../../package.json';
import { openLink } from './extension-link.ts';
import { createSkillSource } from './skill-source.ts';
import { registerTools } from './tools.ts';

/** Only translates: the extension holds the skills, and decides what this key may do. */
export function mcp(): void {
  const { call, close } = openLink(process.env.SKILLMONKEY_KEY ?? '');
  process.stdin.once('close', close);
  serveStdio(() => {
    const extensions = [new SkillsExtension({ source: createSkillSource(call) })];
    const server = new McpServer({ name: 'skillmonkey', version }, { extensions });
    registerTools(server, call);
    return server;
  });
}
