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
  const install = button(page, /^(Install|Reinstall|Update|Downgrade)$/);
  await install.click();
  await install.waitFor({ state: 'detached' });
}

export async function download(page, trigger) {
  const [file] = await Promise.all([page.waitForEvent('download'), trigger.click()]);
  return { name: file.suggestedFilename(), bytes: Buffer.concat(await (await file.createReadStream()).toArray()) };
}

/** A skill with a secret field, whose script gives its version and that secret. */
export const withSecret = (name, version, body = `return '${version} ' + CAT_CONFIG.token`, ...tags) => ({
  ...oneScript(name, body, ...tags),
  'SKILL.cat.md': skillMd(name, `version: '${version}'`, 'config:', '  token: { title: Token, secret: true }'),
});

export const findSkill = async (extension, name) =>
  (await extension.api('skills.list')).find((skill) => skill.name === name);

/** As the user does in the workbench. */
export async function publishEdit(extension, id, texts) {
  const files = Object.entries(texts).map(([path, content]) => ({ path, content }));
  await extension.api('revisions.publish', await extension.api('skills.saveDraft', { id, files }));
}

/** Answers each of a page's confirm dialogs, and gives the list of their questions, which grows. */
export function acceptQuestions(page, isAccepted = true) {
  const questions = [];
  page.on('dialog', (dialog) => {
    questions.push(dialog.message());
    return isAccepted ? dialog.accept() : dialog.dismiss();
  });
  return questions;
}
