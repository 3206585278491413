import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import koffi from 'koffi';
import { describe, expect, test } from 'vitest';

import { Context } from '../src/backends/cuda/context';
import { sparseFactors } from '../src/backends/cuda/cudss';
import { CUDSS_BY_VERSION } from '../src/backends/cuda/declarations';
import { Handle } from '../src/backends/cuda/handle';
import { Libraries } from '../src/backends/cuda/libraries';
import { Matrix } from '../src/numerics/matrix';
import {
  COMPUTE_LIBRARIES,
  cudssAbi,
  DECLARATIONS,
  expectExports,
  foundSets,
  needNoDriver,
  pinnedVersion,
  set
} from './support';

const unguarded = (_, step) => step();
const libraries = new Libraries(foundSets()[0], unguarded);

/** A context whose driver agrees to everything, and hands out addresses that lead nowhere. */
function emptyContext() {
  const call = (_, ...args) =>
    args
      .filter(each => each instanceof BigUint64Array)
      .forEach(cell => cell.fill(2n ** 32n));
  return new Context({ call, attempt: call }, { id: 'GPU-0' }, () => false);
}

test('discovery finds one whole set in the wheels', () => {
  const [found, ...others] = foundSets();
  const { major } = set;
  const names = Object.entries(found.libraries).map(([name, paths]) => [
    name,
    paths.map(path => basename(path))
  ]);
  const blas = [`libcublasLt.so.${major}`, `libcublas.so.${major}`];
  expect(others).toEqual([]);
  expect(found.compiler).toHaveLength(cudssAbi === '1.0' ? 2 : 0);
  expect(found.major).toBe(major);
  expect(Object.fromEntries(names)).toEqual({
    cublas: blas,
    cusolver: [
      ...blas,
      `libnvJitLink.so.${major}`,
      'libcusparse.so.12',
      `libcusolver.so.${major - 1}`
    ],
    cusparse: [`libnvJitLink.so.${major}`, 'libcusparse.so.12'],
    cudss: [...blas, `libcudss.so.${cudssAbi[0]}`]
  });
});

describe.each(COMPUTE_LIBRARIES)('%s', name => {
  test('loads, and gives the version of its wheel', () => {
    expect(libraries.get(name).version).toBe(pinnedVersion(name));
  });

  test('exports every symbol that we declare', () => {
    expectExports(libraries.get(name).library, DECLARATIONS[name]);
  });

  test('refuses a handle when there is no driver', context => {
    needNoDriver(context);
    const handle = new Handle(libraries.get(name), emptyContext(), unguarded);
    expect(() => handle.use()).toThrow(
      expect.objectContaining({
        problem: expect.objectContaining({ cause: 'handle-create-failed' })
      })
    );
    expect(handle.status()).toMatchObject({
      state: 'failed',
      created: 0,
      lastError: expect.stringMatching(/ returned CU[A-Z]+_STATUS_/)
    });
  });
});

describe('cuDSS', () => {
  const NEEDS_DEVICE = /^cudss(Create|Destroy|Data\w+|Execute)$/;
  const cases = ['lu', 'cholesky', 'hermitian', 'symmetric'].flatMap(method => [
    [method, 'float64', 1],
    [method, 'complex128', 2]
  ]);

  const MATCHING = cudssAbi === '0.7' ? 'USE_MATCHING' : 'MATCHING_ALG';
  /** Settings that we leave alone, and count on being off or the default. */
  const RELIED_ON = [
    'REORDERING_ALG',
    'IR_N_STEPS',
    'PIVOT_TYPE',
    'PIVOT_EPSILON_ALG',
    'SCHUR_MODE',
    'DETERMINISTIC_MODE',
    'HYBRID_EXECUTE_MODE',
    cudssAbi === '0.7' ? 'HYBRID_MODE' : 'HYBRID_MEMORY_MODE',
    ...(cudssAbi === '1.0'
      ? [
          'DOWNCAST_FACTORS',
          'EMULATION_MANTISSA_BIT_COUNT',
          'MEMORY_OPTIMIZATION_SETTING'
        ]
      : [])
  ];
  const header = join(
    set.packageFolder,
    `nvidia/cu${set.major}/include`,
    cudssAbi === '0.7' ? 'cudss.h' : 'cudss_data_types.h'
  );
  const numbering = readFileSync(header, 'utf8').match(
    /(?<=^ +CUDSS_CONFIG_)\w+/gm
  );

  /** As the library itself reports them. */
  function readSettings(config: bigint) {
    const get = koffi
      .load(libraries.get('cudss').path)
      .func('int cudssConfigGet(void *, int, void *, size_t, void *)');
    return Object.fromEntries(
      [...RELIED_ON, MATCHING, 'SOLVE_MODE'].map(name => {
        const value = Int32Array.of(-1);
        expect(
          get(config, numbering.indexOf(name), value, 4, new BigUint64Array(1))
        ).toBe(0);
        return [name, value[0]];
      })
    );
  }

  test.each(cases)(
    'accepts the settings and matrices of %s in %s',
    (method, dtype, width) => {
      const loaded = libraries.get('cudss');
      const results = new Set();
      const settings = [];
      const call = (name, ...args) => {
        if (name === 'cudssExecute') {
          settings.push(readSettings(args[2]));
        }
        if (NEEDS_DEVICE.test(name)) {
          return 0;
        }
        const status = loaded.library.call(name, ...args);
        results.add(`${name}: ${status}`);
        return status;
      };
      const handle = new Handle(
        { ...loaded, library: { call } },
        emptyContext(),
        unguarded
      );
      const matrix = {
        order: 2,
        width,
        indptr: Int32Array.of(0, 2, 4),
        indices: Int32Array.of(0, 1, 0, 1),
        data: new Float64Array(4 * width).fill(1)
      };
      const factors = sparseFactors(handle, matrix, method);
      const isLu = method === 'lu';
      const solveMode = isLu && cudssAbi === '1.0' ? 1 : 0;
      const matching = isLu ? (cudssAbi === '0.7' ? 1 : 6) : 0;
      for (const transposed of [true, false]) {
        factors.solve(Matrix.zeros(dtype, 2, 3), transposed);
        expect(settings.at(-1)).toEqual({
          ...Object.fromEntries(RELIED_ON.map(name => [name, 0])),
          [MATCHING]: matching,
          SOLVE_MODE: transposed ? solveMode : 0
        });
      }
      factors.dispose();
      expect([...results].filter(each => !each.endsWith(': 0'))).toEqual([]);
      expect([...results]).toEqual(
        expect.arrayContaining([
          'cudssConfigCreate: 0',
          'cudssConfigSet: 0',
          'cudssMatrixCreateCsr: 0',
          'cudssMatrixCreateDn: 0',
          'cudssMatrixDestroy: 0'
        ])
      );
    }
  );

  test('rejects a setting of the wrong size', () => {
    const { library, constants } = libraries.get('cudss');
    const { setting } = CUDSS_BY_VERSION[cudssAbi].matching;
    const config = new BigUint64Array(1);
    library.call('cudssConfigCreate', config);
    expect(
      library.call('cudssConfigSet', config[0], setting, Int8Array.of(1), 1)
    ).toBe(constants.CUDSS_STATUS_INVALID_VALUE);
    library.call('cudssConfigDestroy', config[0]);
  });
});
