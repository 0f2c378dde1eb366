import { config } from 'zod';

// zod probes for `eval` when a schema is built, which trips the extension's CSP.
config({ jitless: true });

export * from 'zod';
