import { createDispatch } from '../../core/api/contract.ts';
import { toolboxApis } from '../../core/api/toolbox-apis.ts';
import { answer } from '../../core/rpc/server.ts';
import { parsePackage } from '../../core/skill/parse-package.ts';
import { assertSyntax } from '../../core/syntax.ts';
import { parseUserscript } from '../../core/userscript/metadata.ts';

const dispatch = createDispatch<typeof toolboxApis, void>(toolboxApis, {
  parsePackage,
  checkLibrary: ({ path, text }) => assertSyntax(path, text, 'library'),
  parseUserscript: ({ path, text }) => {
    const parsed = parseUserscript(path, text);
    assertSyntax(path, text, 'body');
    return parsed;
  },
});

self.onmessage = ({ ports: [port] }: MessageEvent) => {
  if (port) port.onmessage = ({ data }) => answer(data, dispatch, (reply) => port.postMessage(reply));
};
