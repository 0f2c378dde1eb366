import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport, type StdioServerParameters } from '@modelcontextprotocol/client/stdio';
import type { Node, View } from './view.ts';

export interface Move {
  action: 'click' | 'fill' | 'select' | 'check' | 'press' | 'hover' | 'drag' | 'upload';
  on?: Node;
  value?: string | string[];
  to?: Node;
  acceptsDialog?: boolean;
}

/** All that a policy can do: no selectors, scripts or coordinates. */
export interface Page {
  read(): Promise<View>;
  act(...moves: Move[]): Promise<void>;
}

/** An MCP server with a browser. */
export interface Product extends Page {
  name: string;
  server: Server;
  open(url: string): Promise<View>;
  /** The length of the snapshot, with nothing cut. */
  measureWhole(): Promise<number>;
  close(): Promise<void>;
}

/** Counts what an agent would send and read. */
export class Server {
  readonly client = new Client({ name: 'benchmark', version: '1.0.0' });
  calls = 0;
  characters = 0;

  async start(parameters: StdioServerParameters): Promise<this> {
    await this.client.connect(new StdioClientTransport(parameters));
    return this;
  }

  async call(name: string, given: Record<string, unknown>): Promise<string> {
    const { content, isError } = await this.client.callTool({ name, arguments: given });
    const text = content.map((part) => (part.type === 'text' ? part.text : '')).join('');
    this.calls++;
    this.characters += text.length;
    if (isError) throw new Error(text);
    return text;
  }
}

/** The file that a policy uploads. */
export const receipt = { name: 'receipt.txt', content: 'Paid in full' };
