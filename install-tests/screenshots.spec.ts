/** Remakes the manual's screenshots. Their timings are real, so run it on an idle machine. */
import { join } from 'node:path';

import { expect } from '@playwright/test';

import { CACHING_ALLOCATOR } from '../ui-tests/gpu-server';
import {
  execute,
  itemIn,
  notebookOf,
  openNotebook,
  reportOf,
  runCell,
  sectionOf,
  showPanel
} from '../ui-tests/helpers';
import { test } from './demo-server';
import { root } from './environment';

const SOLVE = '%%linalg cpu --compare\nu[free] = spsolve(A, b)';
const UNCLAMPED = `%%linalg cpu --quiet
# The same bar, with nothing to hold it
loose = spsolve(stiffness, basis.ones())`;

const STARVED = `%%linalg gpu --quiet
x = np.linalg.solve(A, b)`;

async function save(page, name, holders) {
  // The panel would list this user's other kernels too.
  await expect(sectionOf(page, 'Holders').getByRole('listitem')).toHaveCount(
    holders
  );
  await execute(page, 'notebook:enter-command-mode');
  await page.mouse.move(0, 0);
  await page.screenshot({
    path: join(root, 'docs/images', name),
    style: '.Toastify, .jp-cell-toolbar { display: none !important }'
  });
}

test.use({ viewport: { width: 1480, height: 860 }, deviceScaleFactor: 1.5 });

test('a routed solve, a card and the panel', async ({ page, lab }) => {
  await lab.open(page);
  await openNotebook(page, 'binder/tour.ipynb');
  // Keep only the cell that builds the system, and fold it away.
  await page.evaluate(async () => {
    const { content, model } = window.jupyterapp.shell.currentWidget;
    const { source } = model
      .toJSON()
      .cells.find(cell => cell.id === 'assemble');
    model.sharedModel.deleteCellRange(1, model.cells.length);
    model.sharedModel.cells[0].setSource('## A twisted steel bar');
    model.sharedModel.addCell({
      cell_type: 'code',
      source: `# Assemble the system with scikit-fem\n${source}`
    });
    content.activeCellIndex = 1;
  });
  await execute(page, 'notebook:hide-cell-code');
  await execute(page, 'notebook:run-all-cells');

  await runCell(page, SOLVE);
  await reportOf(page).locator('summary').click();
  await runCell(page, UNCLAMPED).catch(() => undefined);
  await expect(reportOf(page)).toContainText('MKL');
  await expect(page.locator('.jp-LinalgBridge-card')).toBeVisible();
  await page
    .getByRole('heading', { name: 'A twisted steel bar' })
    .scrollIntoViewIfNeeded();
  await save(page, 'tour.png', 1);
  await execute(page, 'docmanager:save');
  await page.evaluate(() =>
    window.jupyterapp.shell.currentWidget.sessionContext.shutdown()
  );
});

// It has no report, whose time would include the simulated GPU's.
test('one notebook starves another', async ({ page, lab }) => {
  await page.setViewportSize({ width: 1280, height: 1000 });
  await lab.open(page, '/workspaces/starved');
  await execute(page, 'application:toggle-left-area');
  await showPanel(page);
  const create = async path => {
    await page.evaluate(
      ([name, content]) =>
        window.jupyterapp.serviceManager.contents.save(name, {
          type: 'file',
          format: 'text',
          content
        }),
      [path, notebookOf(['import numpy as np'])]
    );
    await openNotebook(page, path);
    await execute(page, 'notebook:run-all-cells');
  };
  await create('train.ipynb');
  await runCell(page, CACHING_ALLOCATOR);
  // In steps, for the chart to show.
  await runCell(
    page,
    'import time\nfor _ in range(10): torch.reserve(382); time.sleep(4)'
  );
  await create('solve.ipynb');
  await runCell(
    page,
    'A = np.random.default_rng(0).random((2000, 2000))\nb = np.ones(2000)'
  );
  await runCell(page, STARVED);
  await runCell(page, '%devices');
  await expect(itemIn(page, 'Fallback mode', 'CPU')).toContainText('fallback');
  await expect(page.locator('.jp-LinalgBridge-output')).toContainText('Live');
  await save(page, 'panel.png', 2);
});

test('a profile', async ({ page, lab }) => {
  await lab.open(page);
  const content = notebookOf([
    `import numpy as np, scipy.sparse as sp
from scipy.interpolate import RBFInterpolator
from scipy.sparse.linalg import spsolve
rng = np.random.default_rng(0)
line = sp.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(60, 60))
K = sp.kronsum(sp.kronsum(line, line), line, "csr")
sensors, grid = rng.random((4000, 3)), rng.random((60**3, 3))`,
    `%%linalg --profile
source = RBFInterpolator(sensors, np.sin(sensors.sum(axis=1)))
load = np.sin(grid).sum(axis=1) + source(grid[:4000]).mean()
u = spsolve(K, load)
modes = np.linalg.eigh(np.cov(u.reshape(1800, -1)))`
  ]);
  await page.evaluate(
    text =>
      window.jupyterapp.serviceManager.contents.save('profile.ipynb', {
        type: 'file',
        format: 'text',
        content: text
      }),
    content
  );
  await openNotebook(page, 'profile.ipynb');
  await execute(page, 'notebook:run-all-cells');
  await expect(reportOf(page).last()).toContainText('Share of the cell');
  await reportOf(page)
    .last()
    .screenshot({
      path: join(root, 'docs/images/profile.png')
    });
});
