/** The product as users get it. Each test starts its own server, with a token. */
import { defineConfig } from '@playwright/test';

import browser from '../ui-tests/playwright.config.mjs';

const MINUTE = 60_000;

export default defineConfig({
  ...browser,
  webServer: undefined,
  outputDir: `${browser.outputDir}-install`,
  // The time goes to downloads.
  timeout: 20 * MINUTE,
  expect: { timeout: MINUTE },
  use: { ...browser.use, actionTimeout: MINUTE },
  projects: [
    { name: 'demo', testMatch: 'demo.spec.ts', timeout: 5 * MINUTE },
    { name: 'wheel', testMatch: 'wheel.spec.ts' },
    { name: 'windows', testMatch: 'windows.spec.ts' },
    { name: 'windows-bench', testMatch: 'windows.bench.ts' },
    { name: 'gpu-kit', testMatch: 'gpu-kit.spec.ts' },
    { name: 'matrix', testMatch: 'matrix.spec.ts' },
    { name: 'binder', testMatch: 'demo.spec.ts', use: { host: 'binder' } },
    { name: 'screenshots', testMatch: 'screenshots.spec.ts' }
  ]
});
