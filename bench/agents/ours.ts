import { bin } from '../../package.json';
import { connect } from '../../src/cli/browser/extension-client.ts';
import { type LaunchOptions, launch } from '../../src/cli/browser/launch.ts';
import { answerPrompts } from '../../src/cli/browser/prompts.ts';
import type { Step } from '../../src/core/page/step.ts';
import { personalSpace } from '../../src/core/skill/space.ts';
import { type Product, receipt, Server } from './product.ts';
import { labelOf, type Node, parseNode, View } from './view.ts';

function toView(snapshot: string): View {
  const above: Node[] = [];
  const lines = [...snapshot.matchAll(/^( *)- (.*)$/gm)];
  return new View(
    lines.map(([, indent = '', line = '']) => {
      const depth = indent.length / 2;
      above[depth] = parseNode(line, above[depth - 1]);
      return above[depth];
    }),
  );
}

/** Plain text has no ref, and is named by what the snapshot shows of it. */
const toLocator = (node: Node): Pick<Step, 'ref' | 'target'> =>
  node.ref ? { ref: node.ref } : { target: { name: labelOf(node) } };

export async function startOurs(options: LaunchOptions): Promise<Product> {
  const { context, extensionId } = await launch(options);
  context.on('dialog', () => {});
  const extension = await connect(context, extensionId);
  answerPrompts(context, extension, ({ kind }) => (kind === 'site' ? 'always everywhere' : 'always'));
  await extension.call('opfs.write', { path: receipt.name, content: receipt.content });
  const { key } = await extension.call('clients.create', {
    name: 'Benchmark',
    scopes: ['browser'],
    spaceIds: [personalSpace],
  });
  const server = await new Server().start({
    command: process.execPath,
    args: [bin.skillmonkey, 'mcp'],
    env: { SKILLMONKEY_KEY: key },
  });
  let tabId: number | undefined;
  const call = async (name: string, given: object = {}): Promise<{ tab_id: number; snapshot: string }> =>
    JSON.parse(await server.call(name, { tab_id: tabId, ...given }));

  return {
    name: 'Skillmonkey',
    server,
    async open(url): Promise<View> {
      const opened = await call('page_open', { url });
      tabId = opened.tab_id;
      return toView(opened.snapshot);
    },
    read: async () => toView((await call('page_snapshot')).snapshot),
    measureWhole: async () => (await call('page_snapshot', { max_chars: 2_000_000 })).snapshot.length,
    async act(...moves): Promise<void> {
      const steps = moves.map(({ action, on, value, to, acceptsDialog }): Step => {
        const destination = to && toLocator(to);
        return {
          action,
          ...(on && toLocator(on)),
          value: destination?.ref ?? destination?.target ?? value,
          dialog: acceptsDialog ? 'accept' : undefined,
        };
      });
      await call('page_act', { steps });
    },
    async close(): Promise<void> {
      await server.client.close();
      await context.close();
    },
  };
}
