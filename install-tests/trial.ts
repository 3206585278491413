/** What every installation must do: the magic, the report, the panel and a card. */
import * as fs from 'node:fs';
import { join } from 'node:path';

import { expect, test } from '@playwright/test';

import {
  backendIn,
  openNotebook,
  picture,
  reportOf,
  showPanel
} from '../ui-tests/helpers';
import { runCells, startLab } from './lab';

export const CELLS = {
  system: `import sys, numpy as np, scipy.sparse as sp
from scipy.sparse.linalg import spsolve
line = sp.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(40, 40))
A, b = sp.kronsum(line, line, format="csc"), np.ones(1600)
print(sys.prefix)`,
  routed: `%%linalg cpu --always
x = spsolve(A, b)
y = np.linalg.solve(A.toarray(), b)`,
  answer: 'print(np.allclose(A.dot(x), b), np.allclose(x, y))',
  singular: 'M = np.array([[1.0, 2.0], [1.0, 2.0]])\nnp.linalg.inv(M)'
};

/** Open a notebook of these cells on the environment's server, for as long as `use` takes. */
export async function withNotebook(
  page,
  server,
  sources,
  use,
  kernel = 'python3'
) {
  const notebook = {
    nbformat: 4,
    nbformat_minor: 5,
    metadata: { kernelspec: { name: kernel, display_name: kernel } },
    cells: Object.entries(sources).map(([id, source]) => ({
      ...{ id, source, cell_type: 'code' },
      ...{ metadata: {}, outputs: [], execution_count: null }
    }))
  };
  fs.writeFileSync(
    join(server.folder, 'trial.ipynb'),
    JSON.stringify(notebook)
  );
  const lab = await startLab(server.lab, {
    cwd: server.folder,
    env: server.variables
  });
  try {
    await lab.open(page);
    await openNotebook(page, 'trial.ipynb');
    await use(await runCells(page));
  } finally {
    await page.goto('about:blank');
    await lab.stop();
  }
}

/** @param sparse The back ends that may take the sparse solve. */
export async function expectWorking(
  page,
  server,
  { kernel = server, sparse = /^(suitesparse|kernel)$/ } = {}
) {
  kernel.run([
    ...['python', '-m', 'ipykernel', 'install', '--name', 'trial'],
    ...['--prefix', server.prefix]
  ]);
  const check = async ({ system, routed, answer, singular }) => {
    expect(system.printed.trim()).toBe(kernel.prefix);
    expect(routed).toMatchObject({ error: undefined, stderr: '' });
    expect(routed.calls.map(call => call.backend)).toEqual([
      expect.stringMatching(sparse),
      'openblas'
    ]);
    expect(answer.printed).toBe('True True\n');
    expect(singular.error).toBe('LinAlgError');

    await expect(reportOf(page).locator('summary')).toContainText(/openblas/i);
    const panel = await showPanel(page);
    await expect(backendIn(panel, 'OpenBLAS')).toContainText(/Ready.*1 call/);
    await expect(page.locator('.jp-LinalgBridge-card').last()).toContainText(
      'rows 0 and 1 are equal'
    );
    await picture(page, test.info().title.replace(/\W+/g, '-'));
  };
  await page.setViewportSize({ width: 1280, height: 2000 });
  await withNotebook(page, server, CELLS, check, 'trial');
}
