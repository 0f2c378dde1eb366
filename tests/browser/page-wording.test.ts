import { expect, test } from 'vitest';
import { useExtension } from './support/extension.ts';

const extension = useExtension();

test('pages keep their words after a page has closed in its first call of chrome.i18n', async () => {
  // This page stays open, and with it the process that all pages share.
  await extension.evaluate(() => {});
  const closing = await extension.open(`chrome-extension://${extension.id}/manifest.json`);
  const session = await extension.context.browser().newBrowserCDPSession();
  const { targetInfo } = await (await extension.context.newCDPSession(closing)).send('Target.getTargetInfo');
  await closing.evaluate(() => {
    setTimeout(() => {
      for (const end = Date.now() + 2000; Date.now() < end; );
      chrome.i18n.getMessage('navSkills');
    });
  });
  await session.send('Target.closeTarget', { targetId: targetInfo.targetId });

  const page = await extension.openOptions('skills');
  await expect.poll(() => page.getByRole('navigation').first().innerText()).toContain('Userscripts');
});
