import { expect } from 'vitest';

/** Switches on "Allow in Incognito", which restarts the extension. */
export async function allowInPrivateWindows({ context, id: extensionId }) {
  const page = await context.newPage();
  await page.goto('chrome://extensions');
  await Promise.all([
    context.waitForEvent('serviceworker'),
    page.evaluate(async (extensionId) => {
      await chrome.developerPrivate.updateProfileConfiguration({ inDeveloperMode: true });
      await chrome.developerPrivate.updateExtensionConfiguration({ extensionId, incognitoAccess: true });
    }, extensionId),
  ]);
  await page.close();
}

/** Opens a real incognito window. The extension does not run in the contexts that Playwright makes. */
export async function openPrivateWindow(extension, url) {
  await extension.evaluate(() => {});
  const [page, { id: windowId, tabs }] = await Promise.all([
    extension.context.waitForEvent('page'),
    extension.evaluate((url) => chrome.windows.create({ url, incognito: true }), url),
  ]);
  await page.waitForURL(url);
  return { page, windowId, tabId: tabs[0].id };
}

/** As `Extension.openProbe`, in a private window. */
export async function openPrivateProbe(extension, name, url = `http://${name}.test/`) {
  const opened = await openPrivateWindow(extension, url);
  const run = async (action, argument) => {
    await opened.page.waitForFunction((name) => window.probes?.[name], name, { polling: 20 });
    return opened.page.evaluate(
      ([name, source, argument]) => probes[name](source, argument),
      [name, String(action), argument],
    );
  };
  return { ...opened, run };
}

/** The private store ends with the last of them. */
export async function closePrivateWindows(extension) {
  await extension.evaluate(async () => {
    for (const { id, incognito } of await chrome.windows.getAll()) if (incognito) await chrome.windows.remove(id);
  });
  await expect.poll(() => extension.evaluate(() => chrome.cookies.getAllCookieStores())).toHaveLength(1);
}
