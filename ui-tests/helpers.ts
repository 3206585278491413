import { expect } from '@jupyterlab/galata';

export const SPARSE_SYSTEM = `import numpy as np, scipy.sparse as sp
from scipy.sparse.linalg import spsolve
A = sp.diags([-1.0, 4.0, -1.0], [-1, 0, 1], shape=(500, 500), format="csc")
b = np.ones(500)`;

export function execute(page, command, args = {}) {
  return page.evaluate(
    async ([id, options]) => {
      await window.jupyterapp.commands.execute(id, options);
    },
    [command, args]
  );
}

export function panelOf(page) {
  return page.getByRole('region', { name: 'Linear Algebra', exact: true });
}

export async function showPanel(page) {
  await execute(page, 'linalg-bridge:show-panel');
  return panelOf(page);
}

export function backendIn(panel, name) {
  return panel
    .getByRole('region', { name: 'Back ends' })
    .getByRole('listitem')
    .filter({ has: panel.page().getByText(name, { exact: true }) });
}

export function reportOf(page) {
  return page.locator('.jp-LinalgBridge-report');
}

export async function openNotebook(page, path) {
  await execute(page, 'docmanager:open', { path });
  await page.evaluate(async () => {
    const { sessionContext } = window.jupyterapp.shell.currentWidget;
    await sessionContext.ready;
    await sessionContext.session.kernel.info;
  });
}

export function cellsOf(page) {
  return page.evaluate(
    () => window.jupyterapp.shell.currentWidget.model.toJSON().cells
  );
}

export function clipboardOf(page) {
  return page.evaluate(() => navigator.clipboard.readText());
}

/** The file of a notebook of these code cells. */
export function notebookOf(sources) {
  return JSON.stringify({
    nbformat: 4,
    nbformat_minor: 4,
    metadata: { kernelspec: { name: 'python3', display_name: 'Python 3' } },
    cells: sources.map(source => ({
      cell_type: 'code',
      source,
      metadata: {},
      outputs: [],
      execution_count: null
    }))
  });
}

export async function createNotebook(page, path, sources) {
  await page.contents.uploadContent(notebookOf(sources), 'text', path);
  await openNotebook(page, path);
}

/** Run the open notebook to its end. It must raise and warn of nothing. */
export async function runAll(page) {
  await execute(page, 'notebook:run-all-cells');
  const outputs = (await cellsOf(page)).flatMap(cell => cell.outputs ?? []);
  expect(
    outputs.filter(
      output => output.output_type === 'error' || output.name === 'stderr'
    )
  ).toEqual([]);
  return outputs;
}

export function sectionOf(page, name) {
  return panelOf(page).getByRole('region', { name, exact: true });
}

export function itemIn(page, section, name) {
  return sectionOf(page, section).getByRole('listitem', { name, exact: true });
}

/** Add a cell to the open notebook and run it. Resolves to what it printed. */
export function runCell(page, source) {
  return page.evaluate(async code => {
    const { content, model } = window.jupyterapp.shell.currentWidget;
    model.sharedModel.addCell({
      cell_type: 'code',
      source: code,
      metadata: { trusted: true }
    });
    content.activeCellIndex = model.cells.length - 1;
    const cell = content.activeCell;
    await window.jupyterapp.commands.execute('notebook:run-cell');
    return cell.model
      .toJSON()
      .outputs.flatMap(output => output.text ?? output.evalue ?? [])
      .join('')
      .trim();
  }, source);
}

/** With `UI_TESTS_SCREENSHOTS` set to a folder, keep a picture in each theme, to look at. */
export async function picture(
  page,
  name,
  target = page,
  themes = ['Dark', 'Light'],
  style = '.Toastify { display: none }'
) {
  const folder = process.env.UI_TESTS_SCREENSHOTS;
  for (const theme of folder ? themes : []) {
    await setTheme(page, theme);
    await target.screenshot({
      path: `${folder}/${name}-${theme}.png`,
      style
    });
  }
}

export async function setTheme(page, name) {
  const theme = `JupyterLab ${name}`;
  await execute(page, 'apputils:change-theme', { theme });
  await expect(page.locator('body')).toHaveAttribute(
    'data-jp-theme-name',
    theme
  );
  await expect(page.locator('#jupyterlab-splash')).toHaveCount(0);
}

/** Another tab of the same JupyterLab, with a workspace of its own. */
export async function secondTab(page) {
  const tab = await page.context().newPage();
  await tab.goto(`${new URL(page.url()).origin}/lab/workspaces/second?reset`);
  await tab.waitForFunction(() => window.jupyterapp);
  await tab.evaluate(async () => void (await window.jupyterapp.restored));
  return tab;
}

export function statusItemOf(page) {
  return page.locator('.jp-LinalgBridge-statusItem');
}

export function toastOf(page, words) {
  return page.locator('.jp-toast-message').filter({ hasText: words });
}
