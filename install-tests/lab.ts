/** Starting a JupyterLab, and driving it with no help from Galata, which an old one lacks. */
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';

import { expect } from '@playwright/test';

import { freePort } from '../ui-tests/ports';
import { execute } from '../ui-tests/helpers';

const CARD = 'application/vnd.linalg-bridge.explanation.v1+json';
const REPORT = 'application/vnd.linalg-bridge.report.v1+json';

/** @param command Runs `jupyter lab`, and passes further arguments on. */
export async function startLab([program, ...args], options) {
  const [port, token] = [await freePort(), randomUUID()];
  const server = spawn(
    program,
    [
      ...args,
      ...['--no-browser', '--ip=127.0.0.1', `--port=${port}`],
      ...['--ServerApp.log_level=ERROR', '--LabApp.log_level=ERROR'],
      '--LabApp.expose_app_in_browser=True',
      '--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate',
      '--LabApp.extension_manager=readonly',
      '--LabApp.news_url=None'
    ],
    {
      ...options,
      env: { ...options.env, JUPYTER_TOKEN: token },
      // Under Wine, Python cannot start with a file for its output.
      stdio: ['ignore', 'ignore', 'pipe']
    }
  );
  server.stderr.pipe(process.stderr, { end: false });
  const ended = once(server, 'exit');
  const stop = () => (server.kill(), ended);
  const url = `http://127.0.0.1:${port}`;
  await expect(() => fetch(`${url}/api`))
    .toPass({ timeout: 180_000 })
    .catch(error => stop().then(() => Promise.reject(error)));
  return {
    pid: server.pid,
    stop,
    async open(page, path = '') {
      await page.goto(`${url}/lab${path}?token=${token}`);
      await page.waitForFunction(() => window.jupyterapp);
      await page.evaluate(async () => void (await window.jupyterapp.restored));
      await expect(page.locator('#jupyterlab-splash')).toHaveCount(0);
    }
  };
}

/** What each cell of the open notebook shows, by the cell's id. */
export async function shownIn(page) {
  const cells = await page.evaluate(
    () => window.jupyterapp.shell.currentWidget.model.toJSON().cells
  );
  return Object.fromEntries(
    cells.map(({ id, metadata, outputs = [] }) => {
      const all = type => outputs.flatMap(each => each.data?.[type] ?? []);
      const stream = name =>
        outputs.flatMap(each => (each.name === name ? each.text : [])).join('');
      const shown = {
        mayFail: metadata.tags?.includes('raises-exception') ?? false,
        error: outputs.find(each => each.ename)?.ename,
        printed: stream('stdout'),
        stderr: stream('stderr'),
        cards: all(CARD),
        calls: all(REPORT).flatMap(report => report.calls),
        pictures: all('image/png').length
      };
      return [id, shown];
    })
  );
}

/** A failing cell rejects the command at once, so an empty request waits for the rest. */
export async function runCells(page) {
  await execute(page, 'notebook:run-all-cells').catch(() => undefined);
  await page.evaluate(async () => {
    const { session } = window.jupyterapp.shell.currentWidget.sessionContext;
    await session.kernel.requestExecute({ code: '', silent: true }).done;
  });
  return shownIn(page);
}
