/** Every action says what it did, and old figures do not pass for live ones. */
import { expect } from '@jupyterlab/galata';

import { CACHING_ALLOCATOR, SOLVE, test } from './gpu-server';
import {
  createNotebook,
  execute,
  itemIn,
  picture,
  runCell,
  sectionOf,
  setTheme,
  showPanel,
  statusItemOf,
  toastOf
} from './helpers';

test('Retry takes up changed variables, and each action tells its result', async ({
  page,
  tmpPath
}) => {
  await showPanel(page);
  await createNotebook(page, `${tmpPath}/act.ipynb`, []);
  const act = async (action, words) => {
    await execute(page, `linalg-bridge:${action}`);
    await expect(toastOf(page, words)).toBeVisible();
  };
  await runCell(page, '%env CUDA_VISIBLE_DEVICES=7');
  expect(await runCell(page, SOLVE)).toBe('openblas True');
  await expect(sectionOf(page, 'Handles')).toContainText('DEVICES is "7"');
  await runCell(page, '%env CUDA_VISIBLE_DEVICES=0');
  await act('retry', /act.ipynb tries CUDA.* again/);
  await act('clear-cache', /act.ipynb dropped 1 factorization, of 7\d\d KiB/);
  await act('clear-cache', 'act.ipynb had no factorization to drop.');
  await act('release', 'had no GPU worker to end. No framework gave back any');
  await picture(page, 'actions', page, undefined, '');
  expect(await runCell(page, SOLVE)).toBe('cuda True');

  await runCell(page, `${CACHING_ALLOCATOR}\ntorch.reserve(512)`);
  const sleeping = runCell(page, 'import time\ntime.sleep(600)');
  await act('release', 'has ended its GPU worker. Its kernel is busy');
  await expect(itemIn(page, 'Holders', 'act.ipynb')).toContainText(
    'GPU 0: 640 MiB'
  );
  await execute(page, 'notebook:interrupt-kernel');
  await sleeping;
  await expect(toastOf(page, 'PyTorch gave back 512 MiB.')).toBeVisible();
  await expect(toastOf(page, 'Its kernel is busy')).toHaveCount(0);
});

test('a frozen server leaves no figure that looks live', async ({
  page,
  tmpPath
}) => {
  const panel = await showPanel(page);
  await createNotebook(page, `${tmpPath}/frozen.ipynb`, []);
  await runCell(page, '%devices');
  const output = page.locator('.jp-LinalgBridge-output');
  await expect(output).toContainText(/^Live/);
  const server = Number(await runCell(page, 'import os\nprint(os.getppid())'));
  // A theme cannot be loaded from a frozen server.
  for (const theme of process.env.UI_TESTS_SCREENSHOTS
    ? ['Dark', 'Light']
    : ['']) {
    if (theme) {
      await setTheme(page, theme);
    }
    process.kill(server, 'SIGSTOP');
    try {
      await expect(panel).toContainText(/No data since \d+:\d\d/);
      await expect(panel.getByRole('meter')).toHaveCount(0);
      await expect(statusItemOf(page)).toContainText('No device data since');
      await expect(output).toContainText(/^Snapshot of/);
      if (theme) {
        await page.screenshot({
          path: `${process.env.UI_TESTS_SCREENSHOTS}/frozen-${theme}.png`
        });
      }
    } finally {
      process.kill(server, 'SIGCONT');
    }
    await expect(output).toContainText(/^Live/);
    await expect(
      panel.getByRole('meter', { name: 'Host memory' })
    ).toBeVisible();
  }
});
