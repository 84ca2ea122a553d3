import { defineConfig } from 'vitest/config';

// Loading the SDKs and the source anew for each file would take a sixth of the run.
const shared = { testTimeout: 90_000, hookTimeout: 60_000, isolate: false };

export default defineConfig({
  test: {
    globalSetup: 'test/support/build.ts',
    // Most tests wait on a server process, so more workers than cores shortens the run.
    maxWorkers: 4,
    projects: [
      { test: { name: 'main', include: ['test/**/*.test.ts'], exclude: ['test/browser/**'], ...shared } },
      { test: { name: 'browser', include: ['test/browser/**/*.test.ts'], ...shared } },
    ],
  },
});
