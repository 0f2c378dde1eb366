export interface Command {
  command: string;
  args: string[];
}

/** What the user pastes into an MCP client. */
export function toClientSettings({ command, args }: Command, key: string, flags: string[] = []): string {
  const skillmonkey = { command, args: [...args, 'mcp', ...flags], env: { SKILLMONKEY_KEY: key } };
  return JSON.stringify({ mcpServers: { skillmonkey } }, undefined, 2);
}
