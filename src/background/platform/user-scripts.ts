import { messageOf } from '../../core/errors.ts';

export type Registration = chrome.userScripts.RegisteredUserScript;

export type World = chrome.userScripts.WorldProperties;

/** Nothing while "Allow User Scripts" is off. */
export async function getRegistrations(filter?: { ids: string[] }): Promise<Registration[] | undefined> {
  try {
    return await chrome.userScripts.getScripts(filter);
  } catch {
    // The API is then missing, or throws.
    return undefined;
  }
}

/** The browser refuses a whole batch for one bad script, and that must not stop the others. Gives its reasons, by id. */
export async function register(registrations: Registration[]): Promise<Map<string, string>> {
  const refused = new Map<string, string>();
  if (registrations.length === 0) return refused;
  await chrome.userScripts.register(registrations).catch(async () => {
    for (const registration of registrations) {
      await chrome.userScripts
        .register([registration])
        .catch((error: unknown) => refused.set(registration.id, messageOf(error)));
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

export async function readWorld(worldId: string): Promise<World | undefined> {
  return (await chrome.userScripts.getWorldConfigurations()).find((world) => world.worldId === worldId);
}

export function setWorld(world: World): Promise<void> {
  return chrome.userScripts.configureWorld(world);
}

/** Gives these worlds their settings, and takes those of all others away. */
export async function setWorlds(worlds: World[]): Promise<void> {
  const { userScripts } = chrome;
  for (const { worldId } of await userScripts.getWorldConfigurations()) {
    if (!worlds.some((world) => world.worldId === worldId)) await userScripts.resetWorldConfiguration(worldId);
  }
  await Promise.all(worlds.map(setWorld));
}
