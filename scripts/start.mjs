/** Open JupyterLab on a copy of the demo. Further arguments go to `jupyter lab`. */
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join, resolve } from 'node:path';

import './setup.mjs';
import { python, root, run } from './project.mjs';

// Autosave would rewrite the checkout's notebooks. Earlier copies keep their edits.
const folder = resolve(root, process.env.DEMO_FOLDER || '.demo');
fs.cpSync(join(root, 'binder'), join(folder, 'binder'), {
  recursive: true,
  force: false,
  filter: path => /([\\/]binder|\.ipynb|\.py)$/.test(path)
});
console.error(
  `» The notebooks are copies, in ${folder}. Delete it to start afresh.`
);

const lab = ['-m', 'jupyterlab'];
const workspaces = join(folder, '.workspaces');
const environment = { JUPYTERLAB_WORKSPACES_DIR: workspaces };
if (!fs.existsSync(workspaces)) {
  await run(
    python,
    [...lab, 'workspaces', 'import', 'binder/workspace.json'],
    environment
  );
}

const canSimulate =
  process.platform === 'linux' && spawnSync('cc', ['--version']).status === 0;
console.error(
  canSimulate
    ? '» The GPU in this demo is simulated.'
    : '» The simulated GPU needs Linux and a C compiler. Two notebooks use it; the tour does not.'
);
const [program, ...args] = [
  ...(canSimulate ? [process.execPath, 'scripts/simulated-gpu.mjs'] : []),
  ...[python, ...lab, `--ServerApp.root_dir=${folder}`],
  ...(process.getuid?.() === 0 ? ['--allow-root'] : []),
  ...process.argv.slice(2)
];
await run(program, args, environment);
