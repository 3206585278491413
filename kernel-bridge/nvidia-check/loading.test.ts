/** What the libraries open by a bare name as they run, which a wheel's layout would hide. */
import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import koffi from 'koffi';
import { expect, test } from 'vitest';

import { Libraries } from '../src/backends/cuda/libraries';
import { COMPUTE_LIBRARIES, foundSets, set } from './support';

const RTLD_LAZY = 1;
const RTLD_NOLOAD = 4;

const [found] = foundSets();
const libraries = new Libraries(found, (_, step) => step());
const installed = new Set(
  readdirSync(set.packageFolder, { recursive: true }).map(path =>
    basename(path)
  )
);
const dlopen = koffi.load(null).func('void *dlopen(const char *, int)');

function sonamesIn(path: string) {
  const bytes = readFileSync(path);
  const names = new Set<string>();
  for (let at = 0; (at = bytes.indexOf('.so.', at + 1)) > 0;) {
    const around = bytes.toString('latin1', at - 40, at + 12);
    around.match(/lib[\w-]+\.so(\.\d+)+/g)?.forEach(name => names.add(name));
  }
  return [...names];
}

test.runIf(installed.has(`libnvrtc.so.${set.major}`))(
  'once cuBLAS is loaded, NVRTC answers to its bare name and compiles',
  () => {
    libraries.get('cublas');
    const nvrtc = koffi.load(`libnvrtc.so.${set.major}`);
    const program = [null];
    const source = 'extern "C" __global__ void f(double *x) { *x = sqrt(*x); }';
    expect(
      nvrtc.func(
        'int nvrtcCreateProgram(_Out_ void **, const char *, const char *, int, void *, void *)'
      )(program, source, 'f.cu', 0, null, null)
    ).toBe(0);
    expect(
      nvrtc.func('int nvrtcCompileProgram(void *, int, const char **)')(
        program[0],
        1,
        ['--gpu-architecture=sm_90']
      )
    ).toBe(0);
    const size = [0];
    nvrtc.func('int nvrtcGetCUBINSize(void *, _Out_ size_t *)')(
      program[0],
      size
    );
    expect(size[0]).toBeGreaterThan(0);
  }
);

test('each library of the wheels that ours name is loaded with them', () => {
  const read = new Map();
  for (const name of COMPUTE_LIBRARIES) {
    libraries.get(name);
    const named = [...found.compiler, ...found.libraries[name]]
      .flatMap(
        path => read.get(path) ?? read.set(path, sonamesIn(path)).get(path)
      )
      .filter(soname => installed.has(soname));
    expect(named).not.toEqual([]);
    expect(
      named.filter(soname => !dlopen(soname, RTLD_LAZY | RTLD_NOLOAD))
    ).toEqual([]);
  }
});
