import * as fs from 'node:fs';
import { join } from 'node:path';

import { expect, test } from '@playwright/test';

import { buildPackages, Environment, root } from './environment';
import { expectWorking, withNotebook } from './trial';

const STALE = 'kernel-bridge/python/linalg_bridge/bundle/stale.cjs';
const ELF_MACHINES = { x64: 62, arm64: 183 };

let environment, wheel;

test.describe.configure({ mode: 'serial' });

test('the wheel is built afresh, and installs with no npm and no compiler', () => {
  fs.writeFileSync(join(root, STALE), '');
  ({ wheel } = buildPackages());
  environment = Environment.venv().install([wheel, 'jupyterlab']);

  const listing = environment.run(['python', '-m', 'zipfile', '--list', wheel]);
  expect(listing).toContain('linalg_bridge/bundle/bridge.cjs');
  expect(listing).not.toMatch(/stale|simulated|libcuda|tests\//);
  expect(
    fs.readFileSync(join(root, 'package-lock.json'), 'utf8')
  ).not.toContain('"resolved"');
});

test('it carries koffi for each platform, and the licences', () => {
  const bundle = environment
    .run([
      'python',
      '-c',
      'from linalg_bridge.node import BUNDLE; print(BUNDLE)'
    ])
    .trim();
  expect(bundle).toContain(environment.prefix);
  for (const [processor, machine] of Object.entries(ELF_MACHINES)) {
    for (const libc of ['linux', 'musl']) {
      const path = `node_modules/@koromix/koffi-linux-${processor}/${libc}_${processor}/koffi.node`;
      expect(fs.readFileSync(join(bundle, path)).readUInt16LE(18)).toBe(
        machine
      );
    }
  }
  for (const system of ['win32_x64', 'darwin_arm64', 'darwin_x64']) {
    const folder = `node_modules/@koromix/koffi-${system.replace('_', '-')}`;
    expect(fs.existsSync(join(bundle, folder, system, 'koffi.node'))).toBe(
      true
    );
  }
  const licences = fs.readFileSync(
    join(bundle, 'THIRD-PARTY-LICENSES.txt'),
    'utf8'
  );
  for (const name of ['koffi', 'zod']) {
    expect(licences).toMatch(new RegExp(`==== ${name} ====[^=]+Copyright`));
  }
});

test('it works without MKL', async ({ page }) => {
  await expectWorking(page, environment);
});

test('it works with the mkl extra', async ({ page }) => {
  test.skip(process.arch !== 'x64', 'MKL exists only for x86-64.');
  environment.install([`${wheel}[mkl]`]);
  await expectWorking(page, environment, { sparse: /^mkl$/ });
});

test('uninstalling leaves nothing, and kernels start normally', async ({
  page
}) => {
  environment.run([
    'python',
    '-m',
    'pip',
    'uninstall',
    '--yes',
    'jupyterlab-linalg-bridge'
  ]);
  const left = fs
    .readdirSync(environment.prefix, { recursive: true, withFileTypes: true })
    .filter(each => each.isFile())
    .map(each =>
      join(each.parentPath, each.name).slice(environment.prefix.length)
    );
  expect(left.filter(path => /linalg[-_]bridge/.test(path))).toEqual([]);

  const cells = { plain: 'print(6 * 7)', magic: '%%linalg\n1' };
  await withNotebook(page, environment, cells, async ({ plain, magic }) => {
    expect(plain).toMatchObject({ printed: '42\n', stderr: '' });
    expect(magic.stderr).toContain('`%%linalg` not found');
    await expect(page.locator('[data-id="linalg-bridge-panel"]')).toHaveCount(
      0
    );
  });
});
