import { type Registration, register, unregister, updateInOrder } from '../../platform/user-scripts.ts';
import type { UserscriptRow } from '../../store/schema.ts';
import { registerJournal } from './journal-script.ts';
import { registrationId, type Sources, toRegistration } from './registration.ts';
import { configureWorlds, supportRegistrations } from './worlds.ts';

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
  await unregister(stale);
  await register(fresh);
  // Before the rest is moved to the end, so that it runs before the relay.
  await registerJournal(scripts);

  await updateInOrder([...support, ...scripts.map((script) => ({ id: registrationId(script) }))]);
  return scripts;
}
