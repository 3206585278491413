/** The Windows builds of Python and Node under Wine, with the wheel installed by their own pip. */
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';

import { newFolder, privateFolders, root, run } from './environment';

/** Gaps in Wine 8, none of which the product knows of. */
const FOR_WINE = {
  // NumPy needs conda's C runtime. A crash must open no debugger.
  WINEDLLOVERRIDES: 'ucrtbase=n,b;winedbg.exe=d;mscoree=;mshtml=',
  // Intel's OpenMP would ask about NUMA nodes.
  KMP_AFFINITY: 'disabled',
  WINEDEBUG: '-all',
  LC_ALL: 'C.UTF-8',
  DISPLAY: undefined,
  WAYLAND_DISPLAY: undefined
};
const NO_WMI = 'import sys; sys.modules["_wmi"] = None\n';
/** Rust's programs, such as one that Jupyter Server needs, take their random bytes from here. */
const RANDOM_BYTES = `LIBRARY bcryptprimitives.dll
EXPORTS
ProcessPrng = advapi32.SystemFunction036
`;

/** Node fails on a standard stream that is a Unix pipe, and the server's children inherit its own. */
const LOGGED_LAB = `import subprocess, sys
with open("server.log", "w") as log:
    subprocess.run([sys.executable, "-m", "jupyterlab", *sys.argv[1:]], stdout=log, stderr=log)`;

export function onDriveZ(path) {
  return `Z:${path.replaceAll('/', '\\')}`;
}

/** Windows' pip reads none of this machine's files of settings, such as its index. */
function pipSettings() {
  const listed = run([join(root, '.venv/bin/pip'), 'config', 'list']);
  return Object.fromEntries(
    [...listed.matchAll(/^global\.([\w-]+)='(.*)'$/gm)].map(
      ([, name, value]) => [
        `PIP_${name.toUpperCase().replaceAll('-', '_')}`,
        value
      ]
    )
  );
}

export class Wine {
  /** Call `close` afterwards, whatever happens. */
  async install(requirements) {
    const base = join(this.folder, 'conda');
    run([
      ...['micromamba', 'create', '--quiet', '--yes', '--platform', 'win-64'],
      ...['--override-channels', '--channel', 'conda-forge', '--prefix', base],
      ...['python=3.12', 'nodejs=22']
    ]);
    this.variables.WINEPATH = onDriveZ(base);
    fs.mkdirSync(this.variables.WINEPREFIX);
    // Wine's services outlive the program that starts them, and would hold its pipes open.
    const quietly = { env: this.variables, stdio: 'ignore' };
    run(['wineserver', '--persistent'], quietly);
    run(['wine', 'wineboot', '--init'], quietly);
    run(['wine', 'winecfg', '-v', 'win10'], quietly);
    this.addRandomBytes();

    fs.writeFileSync(join(base, 'Lib/site-packages/wine.pth'), NO_WMI);
    const venv = ['-m', 'venv', '--without-pip', onDriveZ(this.prefix)];
    await this.run(venv, join(base, 'python.exe'));
    fs.writeFileSync(join(this.prefix, 'Lib/site-packages/wine.pth'), NO_WMI);
    await this.run(['-m', 'ensurepip']);
    await this.run([
      ...['-m', 'pip', 'install', '--quiet', '--no-compile'],
      ...['--no-warn-script-location', '--only-binary=:all:', ...requirements]
    ]);
  }

  /** Run Python, and show what it prints. Rejects if it fails. */
  async run(args, python = this.python) {
    // Its output must be a pipe, and Node's own are sockets.
    const piped = ['-o', 'pipefail', '-c', 'wine "$@" 2>&1 | cat', 'wine'];
    const child = spawn('bash', [...piped, python, ...args], {
      cwd: this.folder,
      env: this.variables,
      stdio: ['ignore', 'inherit', 'inherit']
    });
    const [code] = await once(child, 'exit');
    if (code !== 0) {
      throw new Error(`python ${args.join(' ')} exited with ${code}.`);
    }
  }

  /** Ends every Windows process of this installation, and no other. */
  close() {
    for (const option of ['--kill', '--wait']) {
      spawnSync('wineserver', [option], { env: this.variables });
    }
  }

  readonly folder = newFolder('windows');
  readonly prefix = join(this.folder, 'a földer, папка 文件夹');
  readonly python = join(this.prefix, 'Scripts/python.exe');
  readonly lab = ['wine', this.python, '-c', LOGGED_LAB];
  readonly variables = {
    ...pipSettings(),
    ...process.env,
    ...Object.fromEntries(
      Object.entries(privateFolders()).map(([name, path]) => [
        name,
        onDriveZ(path)
      ])
    ),
    ...FOR_WINE,
    WINEPREFIX: join(this.folder, 'wine'),
    PYTHONPATH: undefined,
    // Each start would compile SciPy and Jupyter anew.
    PYTHONDONTWRITEBYTECODE: undefined,
    PYTHONPYCACHEPREFIX: onDriveZ(join(this.folder, 'bytecode'))
  };

  private addRandomBytes() {
    const dll = join(
      this.variables.WINEPREFIX,
      'drive_c/windows/system32/bcryptprimitives.dll'
    );
    if (!fs.existsSync(dll)) {
      const definition = join(this.folder, 'random.def');
      fs.writeFileSync(definition, RANDOM_BYTES);
      run([
        'ld',
        '-m',
        'i386pep',
        '--shared',
        '--entry=0',
        '-o',
        dll,
        definition
      ]);
    }
  }
}
