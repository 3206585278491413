import { expect } from '@jupyterlab/galata';

import { CACHING_ALLOCATOR, SOLVE, test } from './gpu-server';
import {
  createNotebook,
  execute,
  itemIn,
  openNotebook,
  picture,
  runCell,
  sectionOf,
  showPanel
} from './helpers';

test.use({ viewport: { width: 1280, height: 1500 } });

test('one notebook starves another, which recovers after a release', async ({
  page,
  tmpPath
}) => {
  await showPanel(page);
  const holder = name => itemIn(page, 'Holders', name);
  const link = name => itemIn(page, 'Fallback mode', name);
  const statusItem = page.locator('.jp-LinalgBridge-statusItem');

  // This leaves room for two more contexts of 128 MiB, and for no handle.
  await createNotebook(page, `${tmpPath}/train.ipynb`, []);
  expect(await runCell(page, `${CACHING_ALLOCATOR}\ntorch.reserve(3700)`)).toBe(
    ''
  );
  await expect(
    page.getByText('GPU 0 memory is 93% full. train.ipynb holds most of it.')
  ).toBeVisible();
  await createNotebook(page, `${tmpPath}/solve.ipynb`, []);
  await runCell(page, CACHING_ALLOCATOR);
  await expect(holder('train.ipynb')).toContainText('GPU 0: 3.74 GiB');
  await expect(holder('train.ipynb')).toContainText(
    'PyTorch: 0 B used of 3.61 GiB reserved'
  );
  await expect(holder('solve.ipynb')).toContainText('GPU 0: 128 MiB');
  await expect(
    itemIn(page, 'Devices', 'GPU 0').getByTitle('train.ipynb: 3.74 GiB')
  ).toBeVisible();

  expect(await runCell(page, SOLVE)).toBe('openblas True');
  await expect(
    page.getByText('solve.ipynb fell back to the CPU')
  ).toBeVisible();
  const handle = itemIn(page, 'Handles', 'cuSOLVER');
  await expect(handle).toContainText(/Failed.*ALLOC_FAILED/);
  await expect(link('GPU')).toContainText('handle could not be created');
  await expect(link('CPU')).toContainText('active, as a fallback');
  await expect(sectionOf(page, 'Fallback mode')).toContainText(
    '1 call to OpenBLAS'
  );
  await expect(statusItem).toHaveText(/GPU → CPU · GPU 0: 3.86 of 4 GiB/);
  await picture(page, 'starved');
  const dialog = page.getByRole('dialog');
  await handle.getByRole('button', { name: 'Explain' }).click();
  await expect(dialog).toContainText('train.ipynb');
  await picture(page, 'explained');
  await dialog.getByRole('button', { name: 'Close' }).last().click();

  await holder('train.ipynb')
    .getByRole('button', { name: 'Release the GPU memory' })
    .click();
  await expect(holder('train.ipynb')).toContainText('GPU 0: 128 MiB');
  await expect(holder('train.ipynb')).toContainText('of 0 B reserved');
  await sectionOf(page, 'Fallback mode')
    .getByRole('button', { name: 'Retry the GPU' })
    .click();
  await expect(link('GPU')).toContainText('The next may try it');

  expect(await runCell(page, SOLVE)).toBe('cuda True');
  await expect(link('GPU')).toHaveAttribute('aria-current', 'true');
  await expect(handle).toContainText(/Ready.*\d uses?$/);
  await holder('solve.ipynb')
    .getByRole('button', { name: 'solve.ipynb', exact: true })
    .click();
  await expect(holder('solve.ipynb')).toContainText(
    /Bridge worker · PID \d+GPU 0/
  );
  await picture(page, 'recovered');

  await execute(page, 'linalg-bridge:release');
  await expect(handle).toContainText('Not in use');
  await expect(holder('solve.ipynb')).not.toContainText(
    /Bridge worker · PID \d+GPU 0/
  );

  await holder('train.ipynb')
    .getByRole('button', { name: 'Open train.ipynb' })
    .click();
  await expect(holder('train.ipynb')).toHaveAttribute('aria-current', 'true');
  const shutDown = holder('train.ipynb').getByRole('button', {
    name: 'Shut down'
  });
  await shutDown.click();
  await picture(page, 'confirmation');
  await dialog.getByRole('button', { name: 'Cancel' }).click();
  expect(await runCell(page, 'print(len(blocks))')).toBe('0');
  await shutDown.click();
  await dialog.getByRole('button', { name: 'Shut Down' }).click();
  await expect(holder('train.ipynb')).toHaveCount(0);
  await expect(itemIn(page, 'Devices', 'GPU 0')).toContainText(
    '128 MiB of 4 GiB'
  );
});

test('the panel updates while a cell holds the GIL', async ({
  page,
  tmpPath
}) => {
  await showPanel(page);
  await createNotebook(page, `${tmpPath}/busy.ipynb`, []);
  const holder = itemIn(page, 'Holders', 'busy.ipynb');
  await expect(holder).toContainText('Host');
  await runCell(page, CACHING_ALLOCATOR);
  await expect(holder).toContainText('GPU 0: 128 MiB');

  // PyDLL keeps the GIL, and the child allocates only once the kernel is inside that call.
  const child = `${CACHING_ALLOCATOR}\nimport time\nfor _ in range(2): time.sleep(3); torch.reserve(512)\ntime.sleep(600)`;
  let hasEnded = false;
  const running = runCell(
    page,
    `import shlex\nctypes.PyDLL(None).system(shlex.join(["exec", sys.executable, "-c", ${JSON.stringify(child)}]).encode())`
  ).finally(() => (hasEnded = true));
  await expect(holder).toContainText('GPU 0: 1.25 GiB');
  await execute(page, 'linalg-bridge:release');
  await expect(page.getByText('Its kernel is busy')).toBeVisible();
  expect(hasEnded).toBe(false);
  await execute(page, 'notebook:interrupt-kernel');
  await running;
  await expect(holder).toContainText('GPU 0: 128 MiB');
});

test('a long solve shows its phase under its own cell', async ({
  page,
  tmpPath,
  gpuServer
}) => {
  await createNotebook(page, `${tmpPath}/long.ipynb`, ['1', SOLVE, '2']);
  gpuServer.fail('cusolverDnDgetrf=hang');
  try {
    const running = execute(page, 'notebook:run-all-cells');
    const line = page.locator('.jp-Cell').nth(1).getByRole('timer');
    await expect(line).toHaveText(/solve · factoring on CUDA · 0:0[3-9]/);
    await picture(page, 'progress', page.locator('.jp-Cell').nth(1));
    await execute(page, 'notebook:interrupt-kernel');
    await running;
    await expect(page.getByRole('timer')).toHaveCount(0);
  } finally {
    gpuServer.fail('');
  }
});

test('%devices is live, and reopens as last shown', async ({
  page,
  tmpPath
}) => {
  const path = `${tmpPath}/<b>devices.ipynb`;
  await createNotebook(page, path, []);
  await runCell(page, '%devices');
  const output = page.locator('.jp-LinalgBridge-output');
  await expect(output).toContainText(/^Live.*0 B of 4 GiB/);
  await runCell(page, `${CACHING_ALLOCATOR}\ntorch.reserve(896)`);
  await expect(output).toContainText('<b>devices.ipynbGPU 0: 1 GiB');
  await picture(page, 'devices-live', output);

  await page.evaluate(() =>
    window.jupyterapp.shell.currentWidget.context.save()
  );
  await runCell(page, 'torch.reserve(1024)');
  await expect(output).toContainText('2 of 4 GiB');
  const saved = await (await page.request.get(`/files/${path}`)).json();
  const { data } = saved.cells.flatMap(cell => cell.outputs)[0];
  expect(data['text/plain'].join('')).toContain('<b>devices.ipynb: 1,024 MiB');
  expect(data['text/html'].join('')).not.toContain('<b>');

  await page.evaluate(() => window.jupyterapp.shell.currentWidget.dispose());
  await expect(output).toHaveCount(0);
  await openNotebook(page, path);
  await expect(output).toContainText(/^Snapshot of .*\d:\d\d.*1 of 4 GiB/);
  await picture(page, 'devices-saved', output);
});
