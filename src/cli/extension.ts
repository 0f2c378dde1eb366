import { homedir } from 'node:os';
import { join } from 'node:path';
import { copyExtension } from './extension-folder.ts';

export async function extension({
  out = join(homedir(), '.skillmonkey', 'extension'),
}: {
  out?: string;
}): Promise<void> {
  console.log(await copyExtension(out));
  console.error(
    'At chrome://extensions, press "Load unpacked" and choose that folder. If it is loaded already, press its reload button.',
  );
}
