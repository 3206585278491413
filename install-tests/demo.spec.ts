/** Every notebook of the demo, in a visitor's order. Their kernels stay alive, as a visitor's do. */
import * as fs from 'node:fs';
import { join } from 'node:path';

import { expect } from '@playwright/test';

import {
  backendIn,
  itemIn,
  openNotebook,
  panelOf,
  picture,
  reportOf
} from '../ui-tests/helpers';
import { test } from './demo-server';
import { root } from './environment';
import { runCells, shownIn } from './lab';

// Tall enough that JupyterLab draws every cell.
test.use({ viewport: { width: 1280, height: 3700 } });

async function visit(page, lab, name) {
  await lab.open(page);
  // Closing would ask whether to save.
  await page.evaluate(() =>
    [...window.jupyterapp.shell.widgets('main')].forEach(each => each.dispose())
  );
  await openNotebook(page, `binder/${name}.ipynb`);
}

/** Only the cells that are tagged to fail may raise or warn. */
async function runThrough(page, name) {
  const shown = await runCells(page);
  await picture(page, name);
  for (const [id, { mayFail, error, stderr }] of Object.entries(shown)) {
    expect(mayFail ? '' : (error ?? stderr), id).toBe('');
  }
  return shown;
}

async function runUpTo(page, id) {
  await page.evaluate(async last => {
    const { content } = window.jupyterapp.shell.currentWidget;
    content.activeCellIndex =
      1 + content.widgets.findIndex(({ model }) => model.id === last);
    await window.jupyterapp.commands
      .execute('notebook:run-all-above')
      .catch(() => undefined);
  }, id);
  await expect
    .poll(async () => (await shownIn(page))[id].calls)
    .toHaveLength(1);
}

/** A notebook must keep its promises on a second Run All too. */
const RUNS = [1, 2];

const numberAfter = (label, { printed }) =>
  Number(new RegExp(`${label}: (\\S+)`).exec(printed)[1]);

test('the notebooks are stored clean, link to each other, and own up to the simulation', () => {
  const folder = join(root, 'binder');
  const names = fs.readdirSync(folder).filter(name => name.endsWith('.ipynb'));
  expect(names).toHaveLength(5);
  for (const name of names) {
    const text = fs.readFileSync(join(folder, name), 'utf8');
    const { cells } = JSON.parse(text);
    expect(cells.flatMap(cell => cell.outputs ?? [])).toEqual([]);
    for (const [, link] of text.matchAll(/\]\(([\w.-]+)\)/g)) {
      expect(fs.readdirSync(folder)).toContain(link);
    }
    // Mode `auto` could choose the simulated GPU unannounced.
    expect(text).not.toMatch(/"%%linalg(?! cpu| gpu)/);
    if (text.includes('"%%linalg gpu')) {
      expect(cells[0].source.join('')).toContain('The GPU here is simulated');
    }
  }
});

test('it opens on the tour, which solves on the CPU', async ({ page, lab }) => {
  await lab.open(page);
  await expect(
    page.getByRole('heading', { name: 'One line, a faster solve' })
  ).toBeVisible();
  await expect(itemIn(page, 'Devices', 'GPU 0')).toContainText(/simulated/i);
  await openNotebook(page, 'binder/tour.ipynb');

  for (const run of RUNS) {
    const {
      compare,
      plot,
      'solve-cube': cube
    } = await runThrough(page, `tour-${run}`);
    console.log(compare.printed.split('\n')[0]);
    expect(numberAfter('Relative difference', compare)).toBeLessThan(1e-9);
    expect(plot.pictures).toBe(1);

    // The series for a unit cube gives 0.05621 at its centre.
    expect(numberAfter('Hottest point', cube)).toBeCloseTo(0.0562, 4);
    expect(cube.calls).toMatchObject([{ backend: 'mkl', method: 'multigrid' }]);
  }

  const report = reportOf(page).last();
  const call = report.getByRole('row').filter({ hasText: 'spsolve' });
  await expect(report.locator('summary')).toContainText(/mkl/i);
  await expect(call).toBeHidden();
  await report.locator('summary').click();
  await expect(call.getByRole('cell')).toHaveText([
    /spsolve$/,
    '9',
    'MKL',
    '1',
    /\d m?s$/,
    '1',
    'Multigrid',
    /^\d\d$/
  ]);
  await expect(panelOf(page)).toContainText(
    /CPUactiveRan the last call, \S*spsolve/
  );
  await expect(backendIn(panelOf(page), 'MKL')).toContainText(
    /Ready.*Version.*4 calls/
  );
});

test('who took my GPU', async ({ page, lab }) => {
  await visit(page, lab, 'who-took-my-gpu');
  // A visitor may stop half-way, with the neighbour still there.
  await runUpTo(page, 'fallback');
  for (const run of RUNS) {
    const { strict, fallback, recovered } = await runThrough(
      page,
      `who-took-my-gpu-${run}`
    );
    expect(strict.error).toBe('FallbackError');
    expect(strict.cards).toMatchObject([{ cause: 'handle-create-failed' }]);
    expect(JSON.stringify(strict.cards)).toContain('neighbour.py');
    expect(fallback.calls).toMatchObject([
      { backend: 'openblas', reason: expect.stringContaining('cuBLAS') }
    ]);
    expect(recovered.calls).toMatchObject([{ backend: 'cuda', count: 20 }]);
    expect(recovered.printed).toBe('Same answer: True\n');
    await expect(itemIn(page, 'Handles', 'cuBLAS')).toContainText(
      /Ready.*20 uses/
    );
    await expect(page.locator('.jp-LinalgBridge-output')).toContainText(
      /^Live/
    );
  }
});

test('singular, or not', async ({ page, lab }) => {
  await visit(page, lab, 'singular-or-not');
  for (const run of RUNS) {
    const { floating, cooled, dependent, refused, solved } = await runThrough(
      page,
      `singular-or-not-${run}`
    );
    expect(floating.cards).toMatchObject([{ cause: 'singular-matrix' }]);
    expect(JSON.stringify(floating.cards)).toMatch(/256.*boundary condition/);
    expect(cooled).toMatchObject({ pictures: 1, cards: [] });
    expect(dependent.cards).toMatchObject([{ cause: 'singular-matrix' }]);
    expect(JSON.stringify(dependent.cards)).toMatch(/`north`.*`south`/);
    expect(refused).toMatchObject({
      error: 'RuntimeError',
      cards: [{ cause: 'solver-failed' }]
    });
    expect(numberAfter('Largest residual', solved)).toBeLessThan(1e-8);
  }
});

test('factor once, solve often', async ({ page, lab }) => {
  await visit(page, lab, 'factor-once');
  for (const run of RUNS) {
    const { routed, gradient, plot } = await runThrough(
      page,
      `factor-once-${run}`
    );
    expect(routed.calls).toMatchObject([
      { backend: 'mkl', count: 40, reused: run === 1 ? 39 : 40 }
    ]);
    expect(numberAfter('Largest difference', routed)).toBeLessThan(1e-12);
    const solves = gradient.calls.filter(call =>
      call.function.endsWith('.solve')
    );
    expect(solves).toMatchObject([{ backend: 'mkl', count: 80 }]);
    const [byJax, ...others] = gradient.printed.match(/0\.\d{6}/g);
    expect(Number(byJax)).toBeGreaterThan(0.1);
    expect(others).toEqual([byJax, byJax]);
    expect(plot.pictures).toBe(1);
  }
});

test('no driver, and a dead kernel', async ({ page, lab }) => {
  await visit(page, lab, 'no-driver-dead-kernel');
  // A visitor may spare the kernel at first.
  await runUpTo(page, 'survives');
  for (const run of RUNS) {
    void runCells(page).catch(() => undefined);
    await page.getByRole('dialog').getByRole('button').click();
    await expect(page.locator('.jp-LinalgBridge-card').last()).toContainText(
      /SIGSEGV[^]*windows\.sum/
    );
    await picture(page, `no-driver-dead-kernel-${run}`);

    const { 'no-driver': driverless, survives } = await shownIn(page);
    expect(driverless.printed).toBe('Right answer: True\n');
    expect(survives.printed).toBe('Still here: (400, 400)\n');
    expect(survives.calls).toMatchObject([
      { backend: 'openblas', reason: expect.stringContaining('SIGABRT') }
    ]);
    // A machine with a real driver still has that one.
    if (!fs.existsSync('/proc/driver/nvidia')) {
      expect(driverless.calls[0].reason).toContain('No NVIDIA driver');
    }
  }
});
