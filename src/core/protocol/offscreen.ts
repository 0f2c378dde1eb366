/**
 * The service worker and the offscreen document each hold a Web Lock for life. The other side waits
 * for that lock, and so learns of the death at once: no event reports it.
 */
export const lifeLocks = { serviceWorker: 'service-worker', offscreen: 'offscreen' } as const;

/** How long Workers and the offscreen document stay after their last work. */
export const idleLifetimeMs = 30_000;

/** Sent to the offscreen document with a MessagePort, which it hands on. */
export type PortTarget = 'toolbox' | 'supervisor' | 'new-supervisor';
