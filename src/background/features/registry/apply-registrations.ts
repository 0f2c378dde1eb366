import browser from 'webextension-polyfill';
import type { UserscriptRow } from '../../store/database.ts';
import { registerJournal } from './journal-script.ts';
import { registrationId, type Sources, toRegistration } from './registration.ts';
import { configureWorlds, type Registration, supportRegistrations } from './worlds.ts';

/** Changes `registered` into the registrations of `wanted`. Gives the scripts that the browser took. */
export async function applyRegistrations(
  sources: Sources,
  secret: string,
  wanted: UserscriptRow[],
  registered: Registration[],
): Promise<UserscriptRow[]> {
  const present = new Map(registered.map((registration) => [registration.id, registration]));
  await configureWorlds(wanted);

  // New ones first, so that no page load finds a changed script missing.
  const missing = wanted.filter((script) => !present.has(registrationId(script)));
  const refused = await register(await Promise.all(missing.map((script) => toRegistration(sources, script, secret))));
  // These hold every script's patterns, so one that the browser refuses must stay out of them.
  const scripts = wanted.filter((script) => !refused.has(registrationId(script)));
  const support = await supportRegistrations(scripts, secret);

  // An update cannot change globs, so such a registration is made anew.
  const globsOf = (registration?: Registration): string => String(registration?.includeGlobs ?? '');
  const fresh = support.filter((next) => !present.has(next.id) || globsOf(present.get(next.id)) !== globsOf(next));
  const kept = new Set([
    ...support.filter((next) => !fresh.includes(next)).map(({ id }) => id),
    ...scripts.map(registrationId),
  ]);
  const stale = [...present.keys()].filter((id) => !kept.has(id));
  // An empty list would mean all.
  if (stale.length > 0) await browser.userScripts.unregister({ ids: stale });
  await register(fresh);
  // Before the rest is moved to the end, so that it runs before the relay.
  await registerJournal(scripts);

  await updateInOrder([...support, ...scripts.map((script) => ({ id: registrationId(script) }))]);
  return scripts;
}

/** An update also moves what it names to the end of the run order, sorted by id. */
export async function updateInOrder(changes: (Partial<Registration> & { id: string })[]): Promise<void> {
  if (changes.length > 0) await browser.userScripts.update(changes as Registration[]);
}

/** The browser refuses a whole batch for one bad script, and that must not stop the others. Gives the refused ids. */
async function register(registrations: Registration[]): Promise<Set<string>> {
  const refused = new Set<string>();
  if (registrations.length === 0) return refused;
  await browser.userScripts.register(registrations).catch(async () => {
    for (const registration of registrations) {
      await browser.userScripts.register([registration]).catch((error: unknown) => {
        console.error(error);
        refused.add(registration.id);
      });
    }
  });
  return refused;
}
