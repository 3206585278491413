/** The wheel on the Windows builds of Python and Node, under Wine. */
import { join } from 'node:path';

import { expect, test } from '@playwright/test';

import {
  backendIn,
  execute,
  picture,
  reportOf,
  showPanel
} from '../ui-tests/helpers';
import { buildPackages, root } from './environment';
import { CELLS, withNotebook } from './trial';
import { onDriveZ, Wine } from './wine';

const TESTS = join(root, 'kernel-bridge/python/tests');

let wine;

test.describe.configure({ mode: 'serial' });
test.afterAll(() => wine?.close());

test("Windows' pip installs the wheel with its mkl extra", async () => {
  const { wheel } = buildPackages();
  wine = new Wine();
  await wine.install([
    `${onDriveZ(wheel)}[mkl]`,
    ...['jupyterlab', 'hypothesis', 'pytest', 'pytest-timeout']
  ]);
  // Compiled now, so that no test's deadline has to cover it.
  await wine.run([
    '-c',
    'import ipykernel.kernelapp, jupyterlab.labapp, scipy.sparse.linalg'
  ]);
});

test('the bridge, a kernel and a server pass their tests', async () => {
  const files = ['client/test_windows.py', 'server/test_server_windows.py'];
  const pytest = ['-m', 'pytest', '-p', 'no:cacheprovider', '--tb=short', '-q'];
  // One for each core. Both are waited for, so that a failure is shown whole.
  const runs = await Promise.allSettled(
    files.map((file, at) =>
      wine.run([
        ...pytest,
        `--basetemp=C:\\tests-${at}`,
        onDriveZ(join(TESTS, file))
      ])
    )
  );
  expect(runs.filter(each => each.status === 'rejected')).toEqual([]);
});

test('Chromium sees the report, the panel and the cards', async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 1500 });
  const cards = page.locator('.jp-LinalgBridge-card');
  await withNotebook(page, wine, CELLS, async ({ system, routed, answer }) => {
    expect(system.printed.trim()).toBe(onDriveZ(wine.prefix));
    expect(routed.calls.map(call => call.backend)).toEqual(['mkl', 'openblas']);
    expect(answer.printed).toBe('True True\n');
    await expect(reportOf(page).locator('summary')).toContainText(/openblas/i);
    await expect(cards.last()).toContainText('rows 0 and 1 are equal');

    const panel = await showPanel(page);
    await expect(backendIn(panel, 'MKL')).toContainText(/Ready.*1 call/);
    await expect(
      panel.getByRole('listitem', { name: 'trial.ipynb' })
    ).toContainText(/\d [MG]iB/);
    await picture(page, 'windows');

    await page.evaluate(() => {
      const { content } = window.jupyterapp.shell.currentWidget;
      content.activeCellIndex = content.widgets.length - 1;
      content.activeCell.model.sharedModel.setSource(
        'import faulthandler\nfaulthandler._read_null()'
      );
    });
    void execute(page, 'notebook:run-cell').catch(() => undefined);
    await expect(cards.last()).toContainText('STATUS_ACCESS_VIOLATION');
    await picture(page, 'windows-death');
  });
});
