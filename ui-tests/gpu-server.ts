/** A JupyterLab of its own on the simulated GPU, and notebook cells that use that GPU. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';

import { expect, test as galataTest } from '@jupyterlab/galata';

import { freePort } from './ports';

const root = join(__dirname, '..');

/** Kernels as other environments have them, by what each runs before it starts. */
const ODD_KERNELS = {
  bare: { prelude: "sys.modules['linalg_bridge'] = None" },
  outdated: {
    prelude: "sys.modules['linalg_bridge.magics'] = type(sys)('magics')"
  },
  unloaded: {
    prelude:
      'from IPython.core.shellapp import InteractiveShellApp as App; App._run_startup_files = lambda _: None'
  },
  foreign: { prelude: 'pass', language: 'R' }
};

function addOddKernels(dataFolder) {
  for (const [name, kernel] of Object.entries(ODD_KERNELS)) {
    const { prelude, language = 'python' } = kernel;
    const folder = join(dataFolder, 'kernels', name);
    const launch = `import runpy, sys; ${prelude}; runpy.run_module('ipykernel_launcher', run_name='__main__')`;
    const argv = ['python', '-c', launch, '-f', '{connection_file}'];
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(
      join(folder, 'kernel.json'),
      JSON.stringify({ argv, display_name: name, language })
    );
  }
}

export const test = galataTest.extend({
  gpuServer: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const folder = fs.mkdtempSync(join(process.env.UI_TESTS_SCRATCH, 'gpu-'));
      const faults = join(folder, 'faults');
      fs.mkdirSync(join(folder, 'kim'));
      addOddKernels(join(folder, 'data'));
      const port = await freePort();
      const lab = `python -m jupyterlab --config ui-tests/server_config.py --port ${port}`;
      // Jupyter then gives a kernel up at its second death.
      const impatience = [
        '--KernelRestarter.restart_limit=1',
        '--KernelRestarter.stable_start_time=600'
      ];
      const server = spawn(
        process.execPath,
        ['scripts/simulated-gpu.mjs', ...lab.split(' '), ...impatience],
        {
          cwd: root,
          stdio: ['ignore', 'ignore', 'inherit'],
          env: {
            ...process.env,
            HOME: join(folder, 'kim'),
            TMPDIR: folder,
            IPYTHONDIR: join(folder, 'ipython'),
            JUPYTER_CONFIG_DIR: join(folder, 'config'),
            JUPYTER_DATA_DIR: join(folder, 'data'),
            JUPYTER_RUNTIME_DIR: join(folder, 'runtime'),
            CUDA_VISIBLE_DEVICES: undefined,
            SIMULATED_GPU_FAIL: `@${faults}`
          }
        }
      );
      const ended = once(server, 'exit');
      const url = `http://127.0.0.1:${port}`;
      try {
        await expect(() => fetch(`${url}/api`)).toPass({ timeout: 120_000 });
        await use({ url, fail: list => fs.writeFileSync(faults, list) });
      } finally {
        server.kill();
        await ended;
      }
    },
    { scope: 'worker', timeout: 150_000 }
  ],
  baseURL: ({ gpuServer }, use) => use(gpuServer.url),
  // With Galata's mock of the kernels route, no cell runs after a restart.
  kernels: null
});

/** Prints the back end that solved, and whether it was right. */
export const SOLVE = `import numpy as np, linalg_bridge
A = np.random.default_rng(0).random((300, 300)) + 300 * np.eye(300)
with linalg_bridge.route("gpu", always=True) as report:
    x = np.linalg.solve(A, np.ones(300))
print(report.calls[0].backend, np.allclose(A @ x, 1))`;

/**
 * A stand-in for PyTorch's caching allocator: `torch.reserve(mib)` takes GPU
 * memory that only `empty_cache()` gives back.
 */
export const CACHING_ALLOCATOR = `import ctypes, sys, types
cuda, blocks = ctypes.CDLL("libcuda.so.1"), {}
context = ctypes.c_uint64()
assert not cuda.cuInit(0) and not cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0)
def reserve(mib):
    address = ctypes.c_uint64()
    assert not cuda.cuCtxSetCurrent(context)
    assert not cuda.cuMemAlloc_v2(ctypes.byref(address), ctypes.c_size_t(mib * 2**20))
    blocks[address.value] = mib * 2**20
def empty_cache():
    while blocks:
        assert not cuda.cuMemFree_v2(ctypes.c_uint64(blocks.popitem()[0]))
torch = sys.modules["torch"] = types.ModuleType("torch")
torch.reserve, torch.Tensor = reserve, type("Tensor", (), {})
torch.cuda = types.SimpleNamespace(
    is_initialized=lambda: True, device_count=lambda: 1, empty_cache=empty_cache,
    memory_stats_as_nested_dict=lambda device: {
        "reserved_bytes": {"all": {"current": sum(blocks.values())}},
        "allocated_bytes": {"all": {"current": 0}}})`;
