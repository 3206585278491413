import { expect } from '@jupyterlab/galata';

import { test } from './gpu-server';
import {
  createNotebook,
  execute,
  itemIn,
  openNotebook,
  panelOf,
  picture,
  runAll,
  runCell,
  secondTab,
  sectionOf,
  showPanel,
  statusItemOf
} from './helpers';

const SETTINGS = 'jupyterlab-linalg-bridge:settings';
const MODE =
  'from linalg_bridge.interception import scope\nprint(scope.current_options().mode)';
const VARIABLES = `import os
print(*map(os.environ.get, ["XLA_PYTHON_CLIENT_PREALLOCATE", "TF_FORCE_GPU_ALLOW_GROWTH"]))`;

const selectorOf = page => panelOf(page).getByLabel('Mode for all cells');

test("the selector's mode routes every cell, and outlasts a restart", async ({
  page,
  tmpPath
}) => {
  await showPanel(page);
  await createNotebook(page, `${tmpPath}/mode.ipynb`, [MODE]);
  await expect(selectorOf(page)).toHaveValue('off');
  await selectorOf(page).selectOption('gpu');
  expect(await runAll(page)).toMatchObject([{ text: 'gpu\n' }]);
  await expect(itemIn(page, 'Fallback mode', 'GPU')).toContainText('active');

  // With no pause between the two, as in "Restart Kernel and Run All Cells".
  const cells = await page.evaluate(async () => {
    const { shell, commands } = window.jupyterapp;
    await shell.currentWidget.sessionContext.restartKernel();
    await commands.execute('notebook:run-all-cells');
    return shell.currentWidget.model.toJSON().cells;
  });
  expect(cells[0]).toMatchObject({
    execution_count: 1,
    outputs: [{ text: 'gpu\n' }]
  });
  expect(await runCell(page, VARIABLES)).toBe('None None');

  await runCell(page, 'import os\nos._exit(1)').catch(
    () => 'The cell dies too.'
  );
  await page.getByRole('dialog').getByRole('button').last().click();
  expect(await runCell(page, MODE)).toBe('gpu');

  await runCell(page, '%linalg on kernel');
  await expect(selectorOf(page)).toHaveValue('kernel');
  await selectorOf(page).selectOption('gpu');
  expect(await runCell(page, MODE)).toBe('gpu');

  await runCell(
    page,
    'import numpy as np\nA = np.eye(3000) + 1\nfor _ in range(3): np.linalg.solve(A, A[0])'
  );
  const cache = sectionOf(page, 'Factorizations');
  await expect(cache.getByRole('listitem')).toContainText(
    /3,000 × 3,000.*MiB.*\d hits?/
  );
  await picture(page, 'cache', cache);
  await cache.getByRole('button', { name: 'Clear' }).click();
  await expect(cache).toContainText('None cached.');

  await execute(page, 'linalg-bridge:set-mode', { mode: 'off' });
  expect(await runCell(page, MODE)).toBe('auto');
});

async function expectMode(page, mode, label) {
  await expect(selectorOf(page)).toHaveValue(mode);
  await expect(statusItemOf(page)).toContainText(`${label} · `);
}

function changeSetting(page, key, value) {
  return page.evaluate(
    async ([id, name, to]) => {
      const registry = await window.galata.getPlugin(
        '@jupyterlab/apputils-extension:settings'
      );
      await registry.set(id, name, to);
    },
    [SETTINGS, key, value]
  );
}

test.describe('a running kernel keeps its mode', () => {
  // Galata's mock shows a page only the sessions that it has started.
  test.use({ sessions: null, viewport: { width: 1280, height: 1200 } });
  test.afterEach(({ page }) =>
    page.evaluate(() => window.jupyterapp.serviceManager.sessions.shutdownAll())
  );

  test('in a second tab, over a restart, and after a reload', async ({
    page,
    tmpPath
  }) => {
    const path = `${tmpPath}/tabs.ipynb`;
    await showPanel(page);
    await createNotebook(page, path, []);
    await selectorOf(page).selectOption('gpu');
    await expectMode(page, 'gpu', 'GPU');

    // The choice is not saved, so this tab reads a notebook that has no mode.
    const tab = await secondTab(page);
    await showPanel(tab);
    await openNotebook(tab, path);
    expect(await runCell(tab, MODE)).toBe('gpu');
    await expectMode(tab, 'gpu', 'GPU');
    await expect(panelOf(tab)).toContainText(
      'A new kernel would get mode Off.'
    );
    await selectorOf(tab).selectOption('cpu');
    await expectMode(page, 'cpu', 'CPU');
    await picture(page, 'mode-of-another-tab');

    await page.evaluate(() =>
      window.jupyterapp.shell.currentWidget.sessionContext.restartKernel()
    );
    expect(await runCell(page, MODE)).toBe('cpu');
    await tab.close();

    page.on('dialog', dialog => dialog.accept());
    await page.reload({ waitForIsReady: false });
    await page.waitForFunction(() => window.jupyterapp);
    await page.evaluate(async () => void (await window.jupyterapp.restored));
    await showPanel(page);
    await openNotebook(page, path);
    expect(await runCell(page, MODE)).toBe('cpu');
    await expectMode(page, 'cpu', 'CPU');
    await page
      .getByRole('button', { name: 'Keep CPU in the notebook' })
      .click();
    await expect(panelOf(page)).not.toContainText('A new kernel would get');
  });

  test('for a second notebook, and a console shows its own', async ({
    page,
    tmpPath
  }) => {
    await showPanel(page);
    await createNotebook(page, `${tmpPath}/first.ipynb`, []);
    await selectorOf(page).selectOption('cpu');
    const id = await page.evaluate(
      () =>
        window.jupyterapp.shell.currentWidget.sessionContext.session.kernel.id
    );
    await createNotebook(page, `${tmpPath}/second.ipynb`, []);
    await selectorOf(page).selectOption('kernel');
    await page.evaluate(
      async kernel => {
        const { sessionContext } = window.jupyterapp.shell.currentWidget;
        await sessionContext.changeKernel(kernel);
      },
      { id }
    );
    expect(await runCell(page, MODE)).toBe('cpu');
    await expectMode(page, 'cpu', 'CPU');
    const section = sectionOf(page, 'Fallback mode');
    await expect(section).toContainText(
      /first.ipynb.*second.ipynb shares this kernel/
    );
    await picture(page, 'mode-of-a-shared-kernel', section);

    await execute(page, 'console:create', {
      kernelPreference: { name: 'python3' }
    });
    await expect(section).toContainText(/Console \d/);
    await expectMode(page, 'off', 'Off');
    await selectorOf(page).selectOption('gpu');
    await expectMode(page, 'gpu', 'GPU');
    await picture(page, 'mode-of-a-console');
    await openNotebook(page, `${tmpPath}/first.ipynb`);
    await expectMode(page, 'cpu', 'CPU');
  });
});

test.describe('with settings', () => {
  test.use({
    mockSettings: {
      '@jupyterlab/apputils-extension:notification': { fetchNews: 'false' },
      [SETTINGS]: {
        defaultMode: 'cpu',
        preventPreallocation: true,
        cacheBudgetMiB: 7
      }
    }
  });

  test('a new kernel takes them', async ({ page, tmpPath }) => {
    await createNotebook(page, `${tmpPath}/settings.ipynb`, []);
    expect(await runCell(page, MODE)).toBe('cpu');
    expect(await runCell(page, VARIABLES)).toBe('false true');
    const budget =
      'import linalg_bridge\nprint(linalg_bridge.status()["cache"]["budget"] / 2**20)';
    expect(await runCell(page, budget)).toBe('7.0');
    await runCell(page, '%env TF_FORCE_GPU_ALLOW_GROWTH=mine');
    await changeSetting(page, 'preventPreallocation', false);
    expect(await runCell(page, VARIABLES)).toBe('None mine');

    await changeSetting(page, 'defaultMode', 'kernel');
    expect(await runCell(page, MODE)).toBe('kernel');
    await runCell(page, '%linalg on gpu');
    await changeSetting(page, 'defaultMode', 'cpu');
    expect(await runCell(page, MODE)).toBe('gpu');

    await execute(page, 'linalg-bridge:open-settings');
    await expect(
      page.getByText('Stop JAX and TensorFlow from preallocating').last()
    ).toBeVisible();
    await picture(page, 'settings');
  });

  test("a console's kernel takes them, also after a restart", async ({
    page
  }) => {
    await execute(page, 'console:create', {
      kernelPreference: { name: 'python3' }
    });
    const variables = () =>
      page.evaluate(async code => {
        const { sessionContext } = window.jupyterapp.shell.currentWidget;
        await sessionContext.ready;
        const future = sessionContext.session.kernel.requestExecute({ code });
        let printed = '';
        future.onIOPub = ({ content }) => (printed += content.text ?? '');
        await future.done;
        return printed;
      }, VARIABLES);
    expect(await variables()).toBe('false true\n');
    await page.evaluate(() =>
      window.jupyterapp.shell.currentWidget.sessionContext.restartKernel()
    );
    expect(await variables()).toBe('false true\n');
  });

  test('a file beside the notebook is not taken for the package', async ({
    page,
    tmpPath
  }) => {
    const panel = await showPanel(page);
    const shadow = `${tmpPath}/linalg_bridge.py`;
    await page.contents.uploadContent('open("was-run", "w")', 'text', shadow);
    await createNotebook(page, `${tmpPath}/shadowed.ipynb`, []);
    await page.evaluate(async () => {
      await window.jupyterapp.shell.currentWidget.sessionContext.changeKernel({
        name: 'unloaded'
      });
    });
    await expect(panel).toContainText('This kernel lacks the package');
    expect(await page.contents.fileExists(`${tmpPath}/was-run`)).toBe(false);
  });

  test('a kernel without the package gets its install command', async ({
    page,
    tmpPath
  }) => {
    const panel = await showPanel(page);
    await createNotebook(page, `${tmpPath}/bare.ipynb`, []);
    await page.evaluate(async () => {
      await window.jupyterapp.shell.currentWidget.sessionContext.changeKernel({
        name: 'bare'
      });
    });
    const python = await runCell(page, 'import sys\nprint(sys.executable)');
    await expect(panel).toContainText(
      `${python} -m pip install jupyterlab-linalg-bridge@file:///`
    );
    // A list, since the kernel that was replaced is shown until it has ended.
    await expect(itemIn(page, 'Holders', 'bare.ipynb')).toHaveText([/Host/]);
    expect(await runCell(page, VARIABLES)).toBe('false true');
    expect(await runCell(page, 'print(hasattr(sys, "last_value"))')).toBe(
      'False'
    );
  });
});

test('the panel says what is wrong with the driver', async ({
  page,
  gpuServer
}) => {
  const panel = await showPanel(page);
  await expect(panel).toContainText('GPU 0');
  try {
    gpuServer.fail('nvmlDeviceGetCount_v2=hang');
    await expect(panel).toContainText('The driver does not answer');
    await expect(
      panel.getByRole('meter', { name: 'Host memory' })
    ).toBeVisible();
    await picture(page, 'nvml-hangs', panel);
    gpuServer.fail('nvmlInit_v2=18');
    await expect(panel).toContainText('Driver mismatch');
    await picture(page, 'mismatch', panel);
  } finally {
    gpuServer.fail('');
  }
  await expect(panel).toContainText('GPU 0');
});

test('a choice for a busy kernel outlasts a reload and an interrupt', async ({
  page,
  tmpPath
}) => {
  const path = `${tmpPath}/busy.ipynb`;
  await showPanel(page);
  await createNotebook(page, path, []);
  await selectorOf(page).selectOption('gpu');
  expect(await runCell(page, MODE)).toBe('gpu');
  await page.evaluate(() => {
    const { session } = window.jupyterapp.shell.currentWidget.sessionContext;
    session.kernel.requestExecute({ code: 'import time; time.sleep(100)' });
  });
  await selectorOf(page).selectOption('cpu');
  await page.evaluate(() =>
    window.jupyterapp.shell.currentWidget.context.save()
  );
  await page.reload({ waitForIsReady: false });
  await page.waitForFunction(() => window.jupyterapp?.restored);
  await execute(page, 'docmanager:open', { path });
  await page.evaluate(async () => {
    const { sessionContext } = window.jupyterapp.shell.currentWidget;
    await sessionContext.ready;
    await sessionContext.session.kernel.interrupt();
  });
  await expect.poll(() => runCell(page, MODE)).toBe('cpu');
});

test('nothing is asked of a kernel that the server is restarting', async ({
  page,
  tmpPath
}) => {
  await createNotebook(page, `${tmpPath}/dying.ipynb`, []);
  await runCell(page, MODE);
  const statesAtRequests = await page.evaluate(async () => {
    const { kernel } =
      window.jupyterapp.shell.currentWidget.sessionContext.session;
    kernel.requestExecute({ code: 'import os; os._exit(1)' });
    const states = [];
    const request = kernel.requestExecute.bind(kernel);
    await new Promise(resolve => {
      kernel.requestExecute = (...given) => {
        states.push(kernel.status);
        const future = request(...given);
        future.done.then(resolve, () => undefined);
        return future;
      };
    });
    return states;
  });
  expect(statesAtRequests.join()).not.toContain('restarting');
});
