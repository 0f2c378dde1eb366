export type Registration = chrome.userScripts.RegisteredUserScript;

/** Nothing while "Allow User Scripts" is off. */
export async function getRegistrations(filter?: { ids: string[] }): Promise<Registration[] | undefined> {
  try {
    return await chrome.userScripts.getScripts(filter);
  } catch {
    // The API is then missing, or throws.
    return undefined;
  }
}

/** The browser refuses a whole batch for one bad script, and that must not stop the others. Gives the refused ids. */
export async function register(registrations: Registration[]): Promise<Set<string>> {
  const refused = new Set<string>();
  if (registrations.length === 0) return refused;
  await chrome.userScripts.register(registrations).catch(async () => {
    for (const registration of registrations) {
      await chrome.userScripts.register([registration]).catch((error: unknown) => {
        console.error(error);
        refused.add(registration.id);
      });
    }
  });
  return refused;
}

export async function unregister(ids: string[]): Promise<void> {
  // An empty list would mean all.
  if (ids.length > 0) await chrome.userScripts.unregister({ ids });
}

/** An update also moves what it names to the end of the run order, sorted by id. */
export async function updateInOrder(changes: (Partial<Registration> & { id: string })[]): Promise<void> {
  if (changes.length > 0) await chrome.userScripts.update(changes as Registration[]);
}

/** Gives these worlds their settings, and takes those of all others away. */
export async function setWorlds(worlds: chrome.userScripts.WorldProperties[]): Promise<void> {
  const { userScripts } = chrome;
  for (const { worldId } of await userScripts.getWorldConfigurations()) {
    if (!worlds.some((world) => world.worldId === worldId)) await userScripts.resetWorldConfiguration(worldId);
  }
  await Promise.all(worlds.map((world) => userScripts.configureWorld(world)));
}
