import { createDispatch } from '../../core/api/contract.ts';
import { toolboxApis } from '../../core/api/toolbox-apis.ts';
import { serveMessagePort } from '../../core/rpc/server.ts';
import { openArchive } from '../../core/skill/find-packages.ts';
import { readListedPaths } from '../../core/skill/listed-files.ts';
import { parsePackage } from '../../core/skill/parse-package.ts';
import { assertSyntax } from '../../core/syntax.ts';

const dispatch = createDispatch<typeof toolboxApis, void>(toolboxApis, {
  parsePackage,
  readListedPaths: ({ path, text }) => readListedPaths(path, text),
  openArchive: ({ archive, within }) => openArchive(archive, within),
  checkLibrary: ({ path, text }) => assertSyntax(path, text, 'library'),
  checkBody: ({ path, text }) => assertSyntax(path, text, 'body'),
});

self.onmessage = ({ ports: [port] }: MessageEvent) => port && serveMessagePort(port, dispatch);
