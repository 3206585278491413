/** A routed cell as the notebook shows it: its outputs, its time and its progress. */
import { expect, test } from '@jupyterlab/galata';

import {
  cellsOf,
  createNotebook,
  execute,
  picture,
  reportOf,
  runAll
} from './helpers';

// Galata's own tracking of kernels cannot read the empty reply to an interrupt.
test.use({ kernels: null });

const SET_UP = `import time, numpy as np, scipy.sparse as sp, threadpoolctl
threadpoolctl.threadpool_limits(1)
from scipy.sparse.linalg import cg, spsolve
from IPython.display import clear_output
D = np.random.default_rng(0).random((1200, 1200))`;

/** An original that runs until it is interrupted. */
const ENDLESS = `import linalg_bridge, numpy as np, time
from linalg_bridge.interception.dispatch import Route, intercept
from linalg_bridge.libraries.numpy.products import _matmul, _size
product = intercept(Route("numpy.matmul", "product", _matmul, _size), lambda a, b: time.sleep(100))
D = np.ones((200, 200))`;

test('a last clear keeps what is shown, and a stack of magics gets one report', async ({
  page,
  tmpPath
}) => {
  await createNotebook(page, `${tmpPath}/ordinary.ipynb`, [
    SET_UP,
    '%%linalg\nfor i in range(3):\n    print("step", i)\n    clear_output(wait=True)',
    '\n%%timeit -n3 -r2\n%%linalg cpu\n\nD[:200] @ D',
    '%linalg on cpu\nx = D[:200] @ D\n%linalg off'
  ]);
  await runAll(page);
  const [, cleared] = await cellsOf(page);
  expect(cleared.outputs.map(each => each.text ?? each.output_type)).toEqual([
    'step 2\n',
    'display_data'
  ]);
  await expect(reportOf(page)).toHaveCount(3);
  await expect(reportOf(page).nth(1)).toContainText('numpy.matmul5OpenBLAS6');
  await expect(reportOf(page).nth(2)).toContainText('numpy.matmul2OpenBLAS1');
});

test('a profile has a bar for each line, and a hint can be inserted', async ({
  page,
  tmpPath
}) => {
  await createNotebook(page, `${tmpPath}/profile.ipynb`, [
    `${SET_UP}
chain = sp.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(30_000, 30_000), format="csr")
b, counts = np.cos(np.arange(30_000) ** 2), np.ones((500, 500), int)`,
    `%%linalg cpu --profile
time.sleep(0.3)  # <b>not bold</b>
inverse = np.linalg.inv(D @ D)
paths = counts @ counts
x, info = cg(chain, b, rtol=1e-12)
small = np.linalg.det(np.eye(2) @ np.eye(2))`
  ]);
  await runAll(page);
  const report = reportOf(page);
  await expect(report.locator('summary')).toContainText(
    /% of [\d.]+ s was routed/
  );
  const profile = report.getByRole('table', { name: 'Time by line' });
  for (const [source, part, words] of [
    ['<b>not bold</b>', 'Everything else', ''],
    ['inv(D @ D)', 'Routed', ''],
    ['counts @ counts', 'Stayed in the kernel', 'has type int64'],
    ['cg(chain', 'Other linear algebra', 'Not routed: scipy.sparse.linalg.cg']
  ]) {
    const row = profile.locator('tbody', { hasText: source });
    await expect(row.getByRole('img', { name: part })).toBeVisible();
    await expect(row).toContainText(words);
  }
  const calls = report.getByRole('table', { name: 'Calls' });
  await expect(calls).toContainText('the first choice of mode cpu');
  await expect(calls.locator('tbody').last()).toContainText(
    /^Small calls–Kernel2.*numpy.matmul, numpy.linalg.det: Too small/
  );
  const hints = report.getByRole('list', { name: 'Hints' });
  await expect(hints).toContainText(/It took .* against/);
  await picture(page, 'profile');
  await hints.getByRole('button', { name: 'Insert cell' }).click();
  expect((await cellsOf(page))[2].source).toContain('spsolve(chain');
});

test('an original shows its progress, also in a page that did not start it', async ({
  page,
  tmpPath,
  context
}) => {
  const path = `${tmpPath}/progress.ipynb`;
  await createNotebook(page, path, [
    ENDLESS,
    '%%linalg kernel\nproduct(D, D)',
    '%%linalg cpu --compare\nproduct(D, D)'
  ]);
  await page.notebook.runCell(0);
  await page.evaluate(() => {
    const { context, model } = window.jupyterapp.shell.currentWidget;
    // Only this version of the format keeps the cells' ids.
    model.sharedModel.nbformat_minor = 5;
    return context.save();
  });
  const start = index =>
    page.evaluate(at => {
      window.jupyterapp.shell.currentWidget.content.activeCellIndex = at;
      void window.jupyterapp.commands.execute('notebook:run-cell');
    }, index);
  const lineIn = (tab, index) =>
    tab.locator('.jp-CodeCell').nth(index).getByRole('timer');

  await start(1);
  await expect(lineIn(page, 1)).toContainText('running in the kernel');
  await picture(page, 'original');
  await execute(page, 'notebook:interrupt-kernel');
  await expect(page.getByRole('timer')).toHaveCount(0);
  await expect(reportOf(page)).toContainText('1 interrupted');

  await start(2);
  await expect(lineIn(page, 2)).toContainText('the original, to compare');
  const other = await context.newPage();
  await other.goto(`/lab/workspaces/other/tree/${path}`);
  await expect(lineIn(other, 2)).toContainText('the original, to compare');
  await execute(page, 'notebook:interrupt-kernel');
  await expect(other.getByRole('timer')).toHaveCount(0);
});

test('a console shows progress too', async ({ page }) => {
  await execute(page, 'console:create', {
    kernelPreference: { name: 'python3' }
  });
  await page.evaluate(async set_up => {
    const panel = window.jupyterapp.shell.currentWidget;
    await panel.sessionContext.ready;
    await panel.console.inject(set_up);
    void panel.console.inject('%%linalg kernel\nproduct(D, D)');
  }, ENDLESS);
  await expect(page.getByRole('timer')).toContainText('running in the kernel');
  await execute(page, 'console:interrupt-kernel');
  await expect(page.getByRole('timer')).toHaveCount(0);
});
