/** Bundle the Node programs into the Python package, with koffi beside them. */
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';

import { build } from 'esbuild';

import { pythonPackage, root } from './project.mjs';
import { copyKoffi, writeLicences } from './third-party.mjs';

const programs = join(root, 'kernel-bridge/src/programs');
const bundle = join(pythonPackage, 'bundle');

fs.rmSync(bundle, { recursive: true, force: true });
const { metafile } = await build({
  absWorkingDir: root,
  metafile: true,
  entryPoints: fs.readdirSync(programs).map(name => join(programs, name)),
  outdir: bundle,
  outExtension: { '.js': '.cjs' },
  bundle: true,
  platform: 'node',
  target: 'node20',
  external: ['koffi'],
  logLevel: 'warning'
});

copyKoffi(bundle);
writeLicences(bundle, Object.keys(metafile.inputs));

// The kernel needs its thresholds, and its filters for errors and slow calls, before any program runs.
for (const [program, table] of [
  ['bridge', 'policy'],
  ['explainer', 'triggers'],
  ['explainer', 'rewrites']
]) {
  fs.writeFileSync(
    join(bundle, `${table}.json`),
    execFileSync(process.execPath, [
      join(bundle, `${program}.cjs`),
      `--${table}`
    ])
  );
}
