type ContentScript = { id: string; js: string[]; matches: string[]; world?: 'MAIN' };

/** Makes a script run at the start of every frame that fits `matches`, and in no other. */
export async function setContentScript(wanted: ContentScript): Promise<void> {
  const { scripting } = chrome;
  const script = { ...wanted, runAt: 'document_start' as const, allFrames: true };
  const ids = [script.id];
  const [registered] = await scripting.getRegisteredContentScripts({ ids });
  if (String(registered?.matches?.toSorted() ?? '') === String(script.matches.toSorted())) return;
  if (!registered) await scripting.registerContentScripts([script]);
  else if (script.matches.length > 0) await scripting.updateContentScripts([script]);
  else await scripting.unregisterContentScripts({ ids });
}
