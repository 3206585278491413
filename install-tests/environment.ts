/** New Python environments outside the checkout, and packages to install there. */
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { delimiter, dirname, join } from 'node:path';

export const root = join(__dirname, '..');
const checkoutPython = join(root, '.venv/bin/python');

/** It goes when the run ends. */
export function newFolder(name) {
  return fs.mkdtempSync(join(process.env.UI_TESTS_SCRATCH, `${name}-`));
}

/** Returns what the program printed, and throws it if the program fails. */
export function run([program, ...args], options = {}) {
  const { status, error, stdout, stderr } = spawnSync(program, args, {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    ...options
  });
  if (status !== 0) {
    throw new Error(
      `${program} ${args.join(' ')}\n${error ?? stdout + stderr}`
    );
  }
  return stdout;
}

/** Keep Jupyter and IPython from the user's own settings and kernels. */
export function privateFolders() {
  const folder = newFolder('home');
  // The offer of news would cover a corner of each picture.
  const settings = join(
    folder,
    'config/lab/user-settings/@jupyterlab/apputils-extension'
  );
  fs.mkdirSync(settings, { recursive: true });
  fs.writeFileSync(
    join(settings, 'notification.jupyterlab-settings'),
    '{"fetchNews": "false"}'
  );
  return {
    IPYTHONDIR: join(folder, 'ipython'),
    JUPYTER_CONFIG_DIR: join(folder, 'config'),
    JUPYTER_DATA_DIR: join(folder, 'data'),
    JUPYTER_RUNTIME_DIR: join(folder, 'runtime')
  };
}

export class Environment {
  /** Its PATH has Node and no npm, compiler or other Python. */
  static venv() {
    const environment = new Environment();
    run([checkoutPython, '-m', 'venv', environment.prefix]);
    fs.symlinkSync(process.execPath, join(environment.bin, 'node'));
    return environment;
  }

  /** @param specification Packages, or `--file` and its name. */
  static conda(...specification) {
    const environment = new Environment();
    run([
      ...['micromamba', 'create', '--quiet', '--yes'],
      ...['--override-channels', '--channel', 'conda-forge'],
      ...['--prefix', environment.prefix, ...specification]
    ]);
    return environment;
  }

  readonly folder = newFolder('environment');
  readonly prefix = join(this.folder, 'prefix');
  readonly bin = join(this.prefix, 'bin');
  readonly lab = ['jupyter-lab', '--allow-root'];
  readonly variables = {
    ...process.env,
    ...privateFolders(),
    PATH: this.bin,
    PYTHONPATH: undefined
  };

  /** Variables with the system's programs too, for whatever builds from source. */
  get withTools() {
    const system = process.env.PATH.split(delimiter).filter(
      each => !each.startsWith(root)
    );
    return {
      ...this.variables,
      PATH: [this.bin, ...system, dirname(process.execPath)].join(delimiter)
    };
  }

  run(command, options = {}) {
    return run(command, { cwd: this.folder, env: this.variables, ...options });
  }

  install(requirements, options = {}) {
    this.run(
      ['python', '-m', 'pip', 'install', '--no-compile', ...requirements],
      options
    );
    return this;
  }

  versionsOf(...names) {
    const program = `import sys, importlib.metadata as m
print("Python", sys.version.split()[0], *(f"{n} {m.version(n)}" for n in sys.argv[1:]))`;
    return this.run(['python', '-c', program, ...names]).trim();
  }
}

/** A git repository of the checkout as it now is, with nothing built. */
export function copyOfCheckout() {
  const folder = newFolder('checkout');
  const listing = [
    'git',
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard'
  ];
  for (const file of run(listing, { cwd: root }).split('\0')) {
    if (file && fs.existsSync(join(root, file))) {
      fs.cpSync(join(root, file), join(folder, file));
    }
  }
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@localhost'];
  for (const step of [
    ['init'],
    ['add', '.'],
    ['commit', '--no-gpg-sign', '-m', 'Copy']
  ]) {
    run(['git', ...author, ...step], { cwd: folder });
  }
  return folder;
}

/** The sdist, and the wheel that is made from it. */
export function buildPackages() {
  const folder = newFolder('dist');
  run([checkoutPython, '-m', 'build', '--outdir', folder], { cwd: root });
  const ending = end =>
    join(
      folder,
      fs.readdirSync(folder).find(name => name.endsWith(end))
    );
  return { wheel: ending('.whl'), sdist: ending('.tar.gz') };
}
