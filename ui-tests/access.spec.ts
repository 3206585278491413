import AxeBuilder from '@axe-core/playwright';
import { expect, test } from '@jupyterlab/galata';

import {
  backend,
  bridge,
  cached,
  call,
  FAILED_CUDA,
  GIB,
  gpu,
  handle,
  holding,
  host
} from '../test/samples';
import {
  createNotebook,
  itemIn,
  notebookOf,
  panelOf,
  picture,
  reportOf,
  runAll,
  sectionOf,
  setTheme,
  showPanel,
  SPARSE_SYSTEM
} from './helpers';

const OURS =
  '#linalg-bridge-panel, .jp-LinalgBridge-statusItem, .jp-LinalgBridge-output, .jp-LinalgBridge-report';

/** Eight GPUs of every sort and twenty kernels, one of which is in trouble. */
function crowd(kernelId, step) {
  const none = { total: null, used: null };
  const size = n => (1 + ((n * 7) % 19)) * GIB;
  const holdings = Array.from({ length: 20 }, (_, n) =>
    holding(
      n ? `experiment-${n}-with-a-long-name` : kernelId,
      { [`GPU-${n % 5}`]: size(n), host: size(n) / 2 },
      {
        visibleDevices: ['GPU-0', 'GPU-1', 'MIG-0'],
        frameworks:
          n % 2 ? [] : [{ name: 'jax', reserved: size(n), used: GIB / 4 }]
      }
    )
  );
  holdings.push(
    holding(
      '',
      { 'GPU-7': null },
      { kind: 'unknown', name: null, kernel: null }
    )
  );
  const sorts = {
    5: {
      memory: none,
      utilization: null,
      instances: [0, 1].map(n => ({
        id: `MIG-${n}`,
        name: '3g.40gb',
        memory: { total: 40 * GIB, used: n * GIB }
      }))
    },
    6: { memory: none, isUnified: true },
    7: { memory: none, utilization: null, temperature: null, power: null }
  };
  const gpus = Array.from({ length: 8 }, (_, n) =>
    gpu(n, {
      name: 'NVIDIA A100-SXM4-80GB',
      memory: {
        total: 80 * GIB,
        used: Math.round((n ? 56 : 40 + step * 0.55) * GIB)
      },
      utilization: 50 + Math.round(45 * Math.sin(step / 3 + n)),
      temperature: 64,
      power: 287.5,
      powerLimit: 400,
      ...sorts[n]
    })
  );
  const fallback = call({
    backend: 'openblas',
    reason: 'cuda: No handle.',
    passed: [{ backend: 'cuda', problem: FAILED_CUDA }],
    isFallback: true
  });
  const status = bridge({
    backends: [FAILED_CUDA, backend('openblas', { state: 'ready', calls: 9 })],
    handles: [
      handle('context'),
      handle('cublas', {
        state: 'failed',
        uses: 0,
        lastError: 'cublasCreate_v2 returned CUBLAS_STATUS_ALLOC_FAILED (3).'
      })
    ],
    libraries: [
      { name: 'cusolver', path: '/lib' },
      {
        name: 'cudss',
        path: null,
        cause: 'cuda-library-missing',
        message: 'cuDSS was not found.'
      }
    ],
    lastCall: fallback,
    fallbacks: [{ ...fallback, count: 9 }],
    cache: {
      budget: 2 * GIB,
      bytes: GIB,
      entries: [cached(), cached({ held: true })]
    }
  });
  return {
    time: 1e12 + step * 4000,
    devices: [
      ...gpus,
      host({
        memory: { total: 256 * GIB, used: 130 * GIB },
        isLimited: true,
        utilization: 31
      })
    ],
    driver: { version: '580.65.06', cuda: '13.0' },
    holdings,
    kernels: [{ id: kernelId, status }]
  };
}

async function seriousFindings(page) {
  const { violations } = await new AxeBuilder({ page }).include(OURS).analyze();
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.map(
        node => `${id}: ${node.html.slice(0, 200)} ${node.failureSummary}`
      )
    );
}

test.describe('a crowded panel', () => {
  test.use({ autoGoto: false, viewport: { width: 1280, height: 2700 } });

  test('fits 250 px, passes axe in each theme, and works by keyboard', async ({
    page,
    tmpPath
  }) => {
    let stream;
    await page.routeWebSocket(
      /linalg-bridge\/v1\/events/,
      socket => (stream = socket)
    );
    await page.goto();
    await createNotebook(page, `${tmpPath}/crowd.ipynb`, [
      SPARSE_SYSTEM,
      '%%linalg gpu --always\nx = spsolve(A, b)',
      '%devices'
    ]);
    await runAll(page);
    const kernelId = await page.evaluate(
      () =>
        window.jupyterapp.shell.currentWidget.sessionContext.session.kernel.id
    );
    const send = step =>
      stream.send(
        JSON.stringify({ type: 'snapshot', snapshot: crowd(kernelId, step) })
      );
    Array.from({ length: 70 }, (_, step) => send(step));
    // A silent server's figures would be taken down.
    const feed = setInterval(send, 1000, 69);
    page.once('close', () => clearInterval(feed));
    const panel = await showPanel(page);
    await expect(itemIn(page, 'Devices', 'GPU 0')).toContainText(
      '78 of 80 GiB'
    );
    await expect(reportOf(page)).toBeVisible();

    // The command leaves the focus on the first section, and Tab goes on from there.
    const devices = panel.getByRole('button', { name: 'Devices', exact: true });
    await expect(devices).toBeFocused();
    await page.keyboard.press('Enter');
    await expect(itemIn(page, 'Devices', 'GPU 0')).toBeHidden();
    await page.keyboard.press('Space');
    await expect(itemIn(page, 'Devices', 'GPU 0')).toBeVisible();
    await page.keyboard.press('Tab');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await expect(
      itemIn(page, 'Devices', 'GPU 0').getByRole('img', {
        name: /Peak memory: 97%/
      })
    ).toBeVisible();
    const reached = [];
    while (reached.length < 60 && (await panel.locator(':focus').count()) > 0) {
      reached.push(
        await panel
          .locator(':focus')
          .first()
          .evaluate(node => node.title || node.textContent)
      );
      await page.keyboard.press('Tab');
    }
    expect(reached).toEqual(
      expect.arrayContaining([
        'Shut down the kernel of crowd.ipynb',
        'Show all 21',
        'Retry the GPU',
        'Mode for all cells',
        'Release GPU Memory',
        'Clear Cached Factorizations'
      ])
    );

    for (const name of ['GPU 5', 'GPU 6', 'GPU 7', 'Host']) {
      await itemIn(page, 'Devices', name).getByRole('button').click();
    }
    await picture(page, 'crowd', panel);
    await picture(
      page,
      'crowd-output',
      page.locator('.jp-LinalgBridge-output')
    );
    await sectionOf(page, 'Holders')
      .getByRole('button', { name: 'Show all' })
      .click();
    await expect(
      sectionOf(page, 'Holders').locator('li[aria-label]')
    ).toHaveCount(21);
    expect((await panel.boundingBox()).width).toBeLessThanOrEqual(250);
    expect(
      await panel.evaluate(node => {
        const { right } = node.getBoundingClientRect();
        return [...node.querySelectorAll('*')]
          .filter(each => each.getBoundingClientRect().right > right + 1)
          .map(each => each.className);
      })
    ).toEqual([]);

    for (const theme of ['Light', 'Dark', 'Dark High Contrast']) {
      await setTheme(page, theme);
      expect.soft(await seriousFindings(page), theme).toEqual([]);
    }
    await picture(page, 'crowd-all', panel, ['Dark High Contrast']);
  });
});

test.describe('Notebook 7', () => {
  test.use({ autoGoto: false, kernels: null, sessions: null });

  test('has the panel and the report', async ({
    page: lab,
    tmpPath,
    baseURL,
    context
  }) => {
    const path = `${tmpPath}/seven.ipynb`;
    await lab.contents.uploadContent(
      notebookOf([
        SPARSE_SYSTEM,
        '%%linalg cpu --always\nx = spsolve(A, b)',
        '%devices'
      ]),
      'text',
      path
    );
    const page = await context.newPage();
    await page.goto(`${baseURL}/notebooks/${path}`);
    await page.waitForFunction(
      () =>
        window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel
          ?.status === 'idle'
    );
    try {
      await runAll(page);
      await page.getByRole('menuitem', { name: 'View' }).click();
      await page.getByText('Right Sidebar').click();
      await page.getByText('Show Linear Algebra').click();
      await expect(itemIn(page, 'Holders', 'seven.ipynb')).toContainText(
        'Host'
      );
      await expect(itemIn(page, 'Fallback mode', 'CPU')).toContainText(
        'active'
      );
      await expect(reportOf(page)).toContainText('ran in the bridge');
      await expect(page.locator('.jp-LinalgBridge-output')).toContainText(
        'Live'
      );
      await expect(panelOf(page)).toBeVisible();
      await picture(page, 'notebook-7');
    } finally {
      await page.evaluate(() =>
        window.jupyterapp.shell.currentWidget.sessionContext.shutdown()
      );
    }
  });
});
