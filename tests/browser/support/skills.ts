import { skillMd, skillScript } from '../../fixtures/sources.ts';

/** The files of a skill whose one script is called `main`. */
export const oneScript = (name, body, ...tags) => ({
  'SKILL.cat.md': skillMd(name),
  'scripts/main.js': skillScript('main', body, ...tags).code,
});

export const button = (page, name) => page.getByRole('button', { name, exact: true });
export const link = (page, name) => page.getByRole('link', { name, exact: true });
export const mainText = (page) => page.locator('main').innerText();

/** Replaces what the editor holds, as a paste does. */
export async function typeCode(page, code) {
  await page.locator('.editor .cm-content').click();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.insertText(code);
}

export async function clickInstall(page) {
  await button(page, 'Install').click();
  await button(page, 'Install').waitFor({ state: 'detached' });
}

export async function download(page, trigger) {
  const [file] = await Promise.all([page.waitForEvent('download'), trigger.click()]);
  return { name: file.suggestedFilename(), bytes: Buffer.concat(await (await file.createReadStream()).toArray()) };
}
