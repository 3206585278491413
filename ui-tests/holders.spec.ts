/** One name for each kernel, and failures that are explained later. */
import { expect } from '@jupyterlab/galata';

import { CACHING_ALLOCATOR, SOLVE, test } from './gpu-server';
import {
  backendIn,
  cellsOf,
  createNotebook,
  execute,
  itemIn,
  openNotebook,
  panelOf,
  picture,
  runCell,
  secondTab,
  sectionOf,
  showPanel,
  toastOf
} from './helpers';

test.use({ viewport: { width: 1280, height: 1500 } });

const rename = (page, name) =>
  page.evaluate(
    to => window.jupyterapp.shell.currentWidget.context.rename(to),
    name
  );

test('a renamed holder has one name, and is blamed after it has gone', async ({
  page,
  tmpPath
}) => {
  await showPanel(page);
  const tab = await secondTab(page);
  await showPanel(tab);
  await createNotebook(page, `${tmpPath}/Untitled.ipynb`, []);
  await expect(itemIn(tab, 'Holders', 'Untitled.ipynb')).toBeVisible();
  await rename(page, 'training.ipynb');
  await runCell(page, `${CACHING_ALLOCATOR}\ntorch.reserve(3830)`);
  for (const each of [page, tab]) {
    await expect(toastOf(each, 'training.ipynb holds most')).toBeVisible();
  }
  await tab.close();

  await createNotebook(page, `${tmpPath}/Untitled.ipynb`, []);
  await runCell(
    page,
    `%%linalg gpu\nimport numpy as np\nnp.eye(400) @ np.eye(400);`
  );
  await expect(page.locator('.jp-LinalgBridge-card')).toContainText(
    'Shut down or restart training.ipynb'
  );
  const handle = itemIn(page, 'Handles', 'cuBLAS');
  await expect(handle).toContainText(/Last error, at \d+:\d\d/);
  await expect(backendIn(panelOf(page), 'CUDA')).toContainText(
    /It failed at \d/
  );
  const dialog = page.getByRole('dialog');
  const explain = async (name, words) => {
    await handle.getByRole('button', { name: 'Explain' }).click();
    await expect(dialog).toContainText(words);
    await picture(page, name);
    await dialog.getByRole('button', { name: 'Close' }).last().click();
  };
  await explain(
    'explained-while-held',
    /training.ipynb held 3.9 GiB.*Shut down or restart training.ipynb/
  );

  // The second falls back for the same cause, in other words.
  await runCell(page, '%%linalg gpu\nnp.eye(400) @ np.eye(400);');
  await expect(
    page.getByRole('list', { name: 'Recent fallbacks' }).getByRole('listitem')
  ).toHaveText([/2 calls to OpenBLASCUDA: A handle could not be created/]);

  await runCell(
    page,
    `%%linalg
import jax
a = jax.numpy.eye(2)
def fail(*operands):
    raise jax.errors.JaxRuntimeError("INTERNAL: Failed to initialize BLAS support")
type(a).__matmul__ = fail
a @ a`
  );
  const fallbacks = page.getByRole('list', { name: 'Recent fallbacks' });
  await expect(fallbacks.getByRole('listitem').first()).toContainText(
    /jax.numpy.matmul.*training.ipynb held 3.9 GiB/
  );
  await fallbacks.scrollIntoViewIfNeeded();
  await picture(page, 'redone-on-the-cpu');

  await itemIn(page, 'Holders', 'training.ipynb')
    .getByRole('button', { name: 'Shut down' })
    .click();
  await dialog.getByRole('button', { name: 'Shut Down' }).click();
  await expect(
    toastOf(page, 'training.ipynb has been shut down')
  ).toBeVisible();
  await expect(itemIn(page, 'Devices', 'GPU 0')).toContainText('0 B of 4 GiB');
  await explain(
    'explained-afterwards',
    /training.ipynb held 3.9 GiB.Confirmed.*training.ipynb has given back.*What to doThe GPU has room now[^]*needs no restart.Copy/
  );
  await runCell(page, '%explain');
  await expect(page.locator('.jp-LinalgBridge-card').last()).toContainText(
    /training.ipynb held.*seconds ago.*has given back.*The GPU has room now/
  );
  await picture(
    page,
    'explained-by-the-magic',
    page.locator('.jp-LinalgBridge-card').last()
  );
  await execute(page, 'linalg-bridge:retry');
  await expect(toastOf(page, /Untitled.ipynb tries CUDA/)).toBeVisible();
  expect(await runCell(page, SOLVE)).toBe('cuda True');
});

test('notebooks of one name are told apart by their folders', async ({
  page,
  tmpPath
}) => {
  await showPanel(page);
  await createNotebook(page, `${tmpPath}/one/run.ipynb`, []);
  await runCell(page, `${CACHING_ALLOCATOR}\ntorch.reserve(3830)`);
  await createNotebook(page, `${tmpPath}/two/run.ipynb`, []);
  await runCell(page, `%%linalg gpu\n${SOLVE}\nA @ A;`);
  await expect(toastOf(page, 'two/run.ipynb fell back')).toBeVisible();
  await expect(page.locator('.jp-LinalgBridge-card')).toContainText(
    'Shut down or restart one/run.ipynb'
  );
  await expect(itemIn(page, 'Holders', 'one/run.ipynb')).toContainText('GPU 0');
  await expect(sectionOf(page, 'Fallback mode')).toContainText('two/run.ipynb');
  await runCell(page, '%devices');
  const { data } = (await cellsOf(page)).at(-1).outputs[0];
  expect(data['text/plain']).toContain('one/run.ipynb: 3,958 MiB');
  await picture(page, 'namesakes');

  await rename(page, 'other.ipynb');
  await expect(itemIn(page, 'Holders', 'run.ipynb')).toContainText('GPU 0');
  await expect(itemIn(page, 'Holders', 'other.ipynb')).toBeVisible();
});

test('a context that could not be made is explained, under the last name of the holder', async ({
  page,
  tmpPath
}) => {
  await showPanel(page);
  await createNotebook(page, `${tmpPath}/before.ipynb`, []);
  await runCell(page, `${CACHING_ALLOCATOR}\ntorch.reserve(3930)`);
  await createNotebook(page, `${tmpPath}/starved.ipynb`, []);
  await runCell(page, `%%linalg gpu\n${SOLVE}`);
  const context = itemIn(page, 'Handles', 'Context');
  await expect(context).toContainText(/Failed.*Last error/);

  await openNotebook(page, `${tmpPath}/before.ipynb`);
  await rename(page, 'after.ipynb');
  await itemIn(page, 'Holders', 'after.ipynb')
    .getByRole('button', { name: 'Shut down' })
    .click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('button', { name: 'Shut Down' }).click();
  await expect(itemIn(page, 'Devices', 'GPU 0')).toContainText('0 B of 4 GiB');
  await openNotebook(page, `${tmpPath}/starved.ipynb`);
  await context.getByRole('button', { name: 'Explain' }).click();
  await expect(dialog).toContainText(/after.ipynb held.*The GPU has room now/);
  await expect(dialog).not.toContainText('before.ipynb');
  await picture(page, 'explained-context');
});
