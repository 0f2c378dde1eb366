import { config } from 'zod/mini';
import english from 'zod/v4/locales/en.js';

// The mini build has no messages of its own, so it is given the English ones.
// `jitless` keeps zod from ever probing for `eval`, which trips the extension's CSP.
config({ ...english(), jitless: true });

export * from 'zod/mini';
