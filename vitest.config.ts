import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    projects: [
      { test: { name: 'unit', include: ['tests/unit/**/*.test.ts'], testTimeout: 30_000, isolate: false } },
      {
        test: {
          name: 'browser',
          include: ['tests/browser/**/*.test.ts'],
          globalSetup: 'tests/browser/support/global-setup.ts',
          // Each file has a browser of its own, and some spin the processor.
          maxWorkers: 2,
          // Loading the browser's driver for each file would take over a second.
          isolate: false,
          sequence: { groupOrder: 1 },
          tags: [
            { name: 'slow', description: 'Run by CI, but not by `npm test`: `npm run test:slow`.' },
            { name: 'soak', description: 'Too slow for CI: `npm run test:soak`.' },
          ],
          testTimeout: 60_000,
          hookTimeout: 60_000,
          expect: { poll: { timeout: 15_000 } },
        },
      },
    ],
  },
});
