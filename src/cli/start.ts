import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { shippedSource } from '../core/skill/source.ts';
import { connect } from './browser/extension-client.ts';
import { findOrInstallBrowser } from './browser/find-browser.ts';
import { allowUserScripts, installUserscript, launch, loopbackOnly, reloadExtension } from './browser/launch.ts';
import { prepareProfileExtension } from './browser/profile-extension.ts';
import { answerPrompts } from './browser/prompts.ts';
import { demoName, readResults, serveDemo, tableSkill } from './demo.ts';
import { builtExtensionDir } from './extension-folder.ts';

export async function start(options: { headless?: boolean; profile?: string }): Promise<void> {
  const hasDisplay = process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
  const headless = options.headless === true || !hasDisplay;
  const defaultProfile = headless ? undefined : join(homedir(), '.skillmonkey', 'profile');
  const profileDir = options.profile ? resolve(options.profile) : defaultProfile;
  const isUsed = profileDir !== undefined && existsSync(join(profileDir, 'Default'));
  const executablePath = findOrInstallBrowser();
  const extensionDir = profileDir ? await prepareProfileExtension(profileDir) : builtExtensionDir;
  if (profileDir) console.error(`This profile loads the extension from ${extensionDir}.`);

  const demo = await serveDemo();
  try {
    const { context, extensionId } = await launch({
      executablePath,
      extensionDir,
      profileDir,
      headless,
      args: headless ? [loopbackOnly()] : [],
    });
    const closed = new Promise((done) => context.once('close', done));
    try {
      if (isUsed) await reloadExtension(context, extensionId);
      await allowUserScripts(context, extensionId);
      await installUserscript(context, demo.userscriptUrl);
      const client = await connect(context, extensionId);
      // In a profile that has been used, it may be the user's own by now.
      const isThere = (await client.call('skills.list', undefined)).some(({ name }) => name === 'page-tables');
      if (!isThere) await client.call('skills.install', { files: tableSkill, source: shippedSource });
      const stopAnswering = answerPrompts(context, client, ({ caller }) =>
        caller.name === demoName ? 'once' : 'deny',
      );
      const page = context.pages()[0] ?? (await context.newPage());
      await page.bringToFront();
      await page.goto(demo.pageUrl);

      const results = await readResults(page);
      stopAnswering();
      await client.close();
      for (const { isRight, step, outcome } of results)
        console.log(`${isRight ? 'ok    ' : 'FAILED'} ${step}: ${outcome}`);
      if (results.some(({ isRight }) => !isRight)) process.exitCode = 1;
      if (!headless) {
        console.error(`The demo is at ${demo.pageUrl}. Close the browser to finish.`);
        await closed;
      }
    } finally {
      await context.close();
    }
  } finally {
    demo.close();
  }
}
