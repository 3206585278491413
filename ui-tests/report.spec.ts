import { expect, test } from '@jupyterlab/galata';

import {
  backendIn,
  createNotebook,
  execute,
  openNotebook,
  picture,
  reportOf,
  runAll,
  showPanel,
  SPARSE_SYSTEM
} from './helpers';

// Galata's own tracking of kernels cannot read the empty reply to an interrupt.
test.use({ kernels: null });

test('a fallback shows its reason unasked', async ({ page, tmpPath }) => {
  await createNotebook(page, `${tmpPath}/fallback.ipynb`, [
    SPARSE_SYSTEM,
    '%%linalg gpu --always\nx = spsolve(A, b)'
  ]);
  await runAll(page);

  const report = reportOf(page);
  await expect(report.locator('[data-kind=reason]')).toBeVisible();
  await expect(report.locator('[data-kind=reason]')).toContainText(
    /NVIDIA|CUDA|GPU/
  );
  await expect(
    report.getByRole('cell', { name: 'MKL', exact: true })
  ).toBeVisible();

  const panel = await showPanel(page);
  await expect(backendIn(panel, 'CUDA')).toContainText(/Unavailable.+/);
  await expect(panel).toContainText(
    /CPUactive, as a fallbackRan the last call/
  );
});

test('a report survives saving, also untrusted', async ({ page, tmpPath }) => {
  const path = `${tmpPath}/saved.ipynb`;
  await createNotebook(page, path, [
    SPARSE_SYSTEM,
    '%%linalg --always --compare\nx = spsolve(A, b)'
  ]);
  await runAll(page);
  const report = reportOf(page);
  await expect(report).toContainText(/Speed-up.*spsolve.*×/);
  const shown = await report.textContent();

  await page.evaluate(() =>
    window.jupyterapp.shell.currentWidget.context.save()
  );
  // The server trusts only the exact contents that it has signed.
  const copy = `${tmpPath}/untrusted.ipynb`;
  const saved = await (await page.request.get(`/files/${path}`)).json();
  saved.metadata.title = 'Changed elsewhere';
  await page.contents.uploadContent(JSON.stringify(saved), 'text', copy);

  for (const [reopened, trusted] of [
    [path, true],
    [copy, false]
  ]) {
    await page.evaluate(() => window.jupyterapp.shell.currentWidget.dispose());
    await expect(report).toHaveCount(0);
    await openNotebook(page, reopened);
    await expect(report).toHaveText(shown);
    expect(
      await page.evaluate(
        () => window.jupyterapp.shell.currentWidget.model.cells.get(1).trusted
      )
    ).toBe(trusted);
  }
});

test('multigrid shows its residual falling, then its iterations', async ({
  page,
  tmpPath
}) => {
  await createNotebook(page, `${tmpPath}/mesh.ipynb`, [
    `import os, numpy as np, scipy.sparse as sp
from scipy.sparse.linalg import spsolve
os.environ.update(LINALG_BRIDGE_METHOD="multigrid", LINALG_BRIDGE_SPARSE="portable")
line = sp.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(64, 64))
A = sp.kronsum(sp.kronsum(line, line), line, "csr")`,
    '%%linalg\nx = spsolve(A, np.ones((64**3, 100)))',
    '%%linalg\nx = spsolve(A, np.ones(64**3))'
  ]);
  const panel = await showPanel(page);
  const running = execute(page, 'notebook:run-all-cells');
  const line = page.getByRole('timer');
  for (const exponent of ['[0-4]', '1\\d']) {
    await expect
      .poll(() => line.allTextContents(), { intervals: [20], timeout: 60_000 })
      .toContainEqual(
        expect.stringMatching(
          `iterating on Portable · residual \\de-${exponent} after \\d+ iteration`
        )
      );
  }
  await picture(page, 'iterating');
  await execute(page, 'notebook:interrupt-kernel');
  await running;
  await expect(line).toHaveCount(0);

  await page.notebook.runCell(2);
  const report = reportOf(page).last();
  await report.locator('summary').click();
  await expect(report).toContainText(
    /MethodIterations.*Multigrid\d\dPortable, as/
  );
  await expect(panel).toContainText(/\d\d iterations/);
  await expect(panel).toContainText('Multigrid on Portable');
  await picture(page, 'iterated');
});
