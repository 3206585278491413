import { expect, test } from '@jupyterlab/galata';

import {
  backendIn,
  createNotebook,
  execute,
  panelOf,
  picture,
  runAll,
  showPanel,
  SPARSE_SYSTEM
} from './helpers';

// With Galata's mock of the kernels route, no cell runs after a restart.
test.use({ kernels: null });

test('the panel follows a kernel through its life', async ({
  page,
  tmpPath
}) => {
  const panel = await showPanel(page);
  await expect(panel).toContainText('Open a notebook');
  await expect(panel.getByRole('meter', { name: 'Host memory' })).toBeVisible();
  await picture(page, 'no-notebook');

  await createNotebook(page, `${tmpPath}/first.ipynb`, [
    SPARSE_SYSTEM,
    '%%linalg cpu --always\nx = spsolve(A, b)'
  ]);
  await expect(panel).toContainText('The bridge has not started');
  await runAll(page);
  await expect(backendIn(panel, 'MKL')).toContainText('Ready');

  await createNotebook(page, `${tmpPath}/second.ipynb`, ['']);
  await expect(panel).toContainText(
    /second.ipynb.*The bridge has not started/s
  );
  await execute(page, 'docmanager:open', { path: `${tmpPath}/first.ipynb` });
  await expect(backendIn(panel, 'MKL')).toContainText('Ready');

  await page.evaluate(() =>
    window.jupyterapp.shell.currentWidget.sessionContext.restartKernel()
  );
  await expect(panel).toContainText('The bridge has not started');
  await runAll(page);
  await expect(backendIn(panel, 'MKL')).toContainText('1 call');
  await picture(page, 'no-driver');

  await page.evaluate(() =>
    window.jupyterapp.shell.currentWidget.sessionContext.shutdown()
  );
  await expect(panel).toContainText('It has no kernel');
});

test('the panel is restored after a reload', async ({ page }) => {
  const saved = page.waitForRequest(
    request =>
      request.url().includes('/api/workspaces') &&
      /"current\\?":\\?"linalg-bridge-panel/.test(request.postData() ?? '')
  );
  await showPanel(page);
  await (await saved).response();
  await page.reload();
  await expect(panelOf(page)).toBeVisible();
});
