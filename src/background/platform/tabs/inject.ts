type World = Pick<chrome.userScripts.UserScriptInjection, 'world' | 'worldId'>;

export async function mayInject(): Promise<boolean> {
  try {
    return Boolean(await chrome.userScripts.getScripts({ ids: ['none'] }));
  } catch {
    // "Allow User Scripts" is off.
    return false;
  }
}

/** Runs code in a tab's top frame, and gives its result. */
export async function inject(tabId: number, code: string, world: World, injectImmediately: boolean): Promise<unknown> {
  const [frame] = await chrome.userScripts.execute({ target: { tabId }, js: [{ code }], injectImmediately, ...world });
  if (frame?.error) throw new Error(frame.error);
  return frame?.result;
}
