/** The benchmark's headline case under Wine. It prints times, and fails only for a wrong answer. */
import { join } from 'node:path';

import { test } from '@playwright/test';

import { buildPackages } from './environment';
import { onDriveZ, Wine } from './wine';

test('3-D Poisson, 40³, stock and routed', async () => {
  const { wheel } = buildPackages();
  const wine = new Wine();
  try {
    await wine.install([`${onDriveZ(wheel)}[mkl]`]);
    await wine.run([onDriveZ(join(__dirname, 'time_poisson.py'))]);
  } finally {
    wine.close();
  }
});
