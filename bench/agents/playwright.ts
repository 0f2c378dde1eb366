import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parse } from 'yaml';
import type { LaunchOptions } from '../../src/cli/browser/launch.ts';
import { type Move, type Product, receipt, Server } from './product.ts';
import { type Node, need, parseNode, View, within } from './view.ts';

type Entry = string | Record<string, string | Entry[]>;

function toView(yaml: string): View {
  function read(entries: Entry[], parent?: Node): Node[] {
    return entries.map((entry) => {
      const [line = '', content = ''] = typeof entry === 'string' ? [entry] : (Object.entries(entry)[0] ?? []);
      const node = parseNode(line, parent);
      if (typeof content === 'string') node.text = content;
      else
        read(
          content.filter((child) => !Object.keys(child)[0]?.startsWith('/')),
          node,
        );
      return node;
    });
  }
  return new View(read(parse(yaml, { schema: 'failsafe' }) ?? []).flatMap(within));
}

/** Plain text has no ref, and is reached through the element around it. */
const refOf = (node: Node | undefined): string => node?.ref ?? refOf(need(node?.parent, 'a ref'));

/** `program` is the cli.js of `@playwright/mcp`. */
export async function startPlaywright(
  name: string,
  program: string,
  { executablePath, args }: LaunchOptions,
  flags: string[],
): Promise<Product> {
  const cwd = await mkdtemp(join(tmpdir(), 'skillmonkey-'));
  const launchOptions = { executablePath, args, headless: true, chromiumSandbox: false };
  await writeFile(
    join(cwd, 'config.json'),
    JSON.stringify({ browser: { browserName: 'chromium', isolated: true, launchOptions } }),
  );
  await writeFile(join(cwd, receipt.name), receipt.content);
  const server = await new Server().start({
    command: process.execPath,
    args: [resolve(program), '--config', 'config.json', ...flags],
    cwd,
  });
  /** After an action it writes the snapshot to a file. That counts only if the policy reads it. */
  let file: string | undefined;
  async function call(tool: string, given: Record<string, unknown> = {}): Promise<string> {
    const reply = await server.call(`browser_${tool}`, given);
    file = /\[Snapshot\]\((.+?)\)/.exec(reply)?.[1];
    return reply;
  }

  async function readSnapshot(): Promise<string> {
    if (!file) return /```yaml\n(.*)\n```/s.exec(await call('snapshot'))?.[1] ?? '';
    const text = await readFile(resolve(cwd, file), 'utf8');
    server.characters += text.length;
    file = undefined;
    return text;
  }

  async function move({ action, on, value, to, acceptsDialog }: Move): Promise<void> {
    const target = on && refOf(on);
    if (action === 'press') await call('press_key', { key: value });
    else if (action === 'fill') await call('type', { target, text: value });
    else if (action === 'select') await call('select_option', { target, values: [value].flat() });
    else if (action === 'drag') await call('drag', { startTarget: target, endTarget: refOf(to) });
    else await call(action === 'hover' ? 'hover' : 'click', { target });
    if (action === 'upload') await call('file_upload', { paths: [join(cwd, String(value))] });
    if (acceptsDialog) await call('handle_dialog', { accept: true });
  }

  return {
    name,
    server,
    async open(url): Promise<View> {
      await call('navigate', { url });
      return toView(await readSnapshot());
    },
    read: async () => toView(await readSnapshot()),
    measureWhole: async () => (await readSnapshot()).length,
    async act(...moves): Promise<void> {
      // It can take a run of fields in one call.
      for (let rest = moves; rest[0]; ) {
        const count = [...rest, undefined].findIndex((one) => one?.action !== 'fill' && one?.action !== 'check');
        const fields = rest.slice(0, count).map(({ action, on, value }) => ({
          target: refOf(on),
          name: on?.name,
          type: action === 'fill' ? 'textbox' : 'checkbox',
          value: value ?? 'true',
        }));
        await (count > 1 ? call('fill_form', { fields }) : move(rest[0]));
        rest = rest.slice(Math.max(count, 1));
      }
    },
    async close(): Promise<void> {
      await server.client.close();
      await rm(cwd, { recursive: true, maxRetries: 5 });
    },
  };
}
