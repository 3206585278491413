/** Other people's code in the bundle: koffi for each platform, and the licences. */
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';

import { npm, root } from './project.mjs';

const PLATFORMS = [
  'linux-x64',
  'linux-arm64',
  'win32-x64',
  'darwin-arm64',
  'darwin-x64',
  'freebsd-x64',
  'openbsd-x64'
];
/** Compiled into koffi's binaries. */
const KOFFI_PARTS = ['node-addon-api', 'node-api-headers'];

const modules = join(root, 'node_modules');

/**
 * @param {string} folder
 * @param {string} name
 * @returns {{version: string, integrity: string}}
 */
function lockedIn(folder, name) {
  const lock = fs.readFileSync(join(folder, 'package-lock.json'), 'utf8');
  return JSON.parse(lock).packages[`node_modules/${name}`];
}

/**
 * npm installs only this machine's binary, so another's is fetched and held to the lock file.
 *
 * @param {string} name
 * @returns {string} The package's folder.
 */
function obtain(name) {
  if (fs.existsSync(join(modules, name))) {
    return join(modules, name);
  }
  const { version, integrity } = lockedIn(root, name);
  const cache = join(modules, '.cache', `${name}-${version}`);
  const folder = join(cache, 'package');
  if (!fs.existsSync(folder)) {
    fs.mkdirSync(cache, { recursive: true });
    const draft = fs.mkdtempSync(join(cache, 'draft-'));
    fs.writeFileSync(join(draft, 'package.json'), '{}');
    // Only by force does npm install another platform's package.
    const options = [
      '--force',
      '--ignore-scripts',
      '--no-audit',
      '--no-fund',
      '--package-lock',
      '--prefer-offline',
      '--loglevel=error'
    ];
    execFileSync(
      ...npm('install', '--prefix=.', ...options, `${name}@${version}`),
      { cwd: draft }
    );
    if (lockedIn(draft, name).integrity !== integrity) {
      throw new Error(`${name}@${version} does not match package-lock.json.`);
    }
    fs.renameSync(join(draft, 'node_modules', name), folder);
    fs.rmSync(draft, { recursive: true });
  }
  return folder;
}

/**
 * koffi finds its binary by relative path, so the packages keep their layout.
 *
 * @param {string} bundle
 */
export function copyKoffi(bundle) {
  for (const name of [
    'koffi',
    ...PLATFORMS.map(each => `@koromix/koffi-${each}`)
  ]) {
    fs.cpSync(obtain(name), join(bundle, 'node_modules', name), {
      recursive: true,
      filter: path =>
        fs.statSync(path).isDirectory()
          ? !/[\\/]koffi[\\/](doc|lib|vendor)$/.test(path)
          : /(\.c?js|\.node|package\.json)$/.test(path)
    });
  }
}

/**
 * @param {string} bundle
 * @param {string[]} inputs The files that the programs were built from.
 */
export function writeLicences(bundle, inputs) {
  const bundled = inputs.flatMap(
    path =>
      /(?<=^node_modules\/)(.*node_modules\/)?(@[^/]+\/)?[^/]+/.exec(
        path
      )?.[0] ?? []
  );
  const parts = KOFFI_PARTS.map(name => `koffi/vendor/${name}`);
  const notices = [...new Set([...bundled, 'koffi', ...parts])].map(name => {
    const file = fs
      .readdirSync(join(modules, name))
      .find(each => /^licen[cs]e/i.test(each));
    if (!file) {
      throw new Error(`${name} is bundled, but has no licence file.`);
    }
    return `==== ${name} ====\n\n${fs.readFileSync(join(modules, name, file), 'utf8')}`;
  });
  fs.writeFileSync(
    join(bundle, 'THIRD-PARTY-LICENSES.txt'),
    notices.join('\n\n')
  );
}
