import { CommandRegistry } from '@lumino/commands';
import { describe, expect, it, vi } from 'vitest';

import { BridgePanel } from '../../src/panel/widget';
import { loadTranslations } from '../../src/text/translation';
import { createOverview } from '../create-overview';
import {
  backend,
  cached,
  GIB,
  gpu,
  handle,
  holding,
  host,
  snapshot,
  withBridge
} from '../samples';
import { attach, settle, textsOf } from '../widgets';

async function show(sample = snapshot(), options = {}) {
  const world = createOverview(sample, options);
  const commands = new CommandRegistry();
  const explain = vi.fn();
  commands.addCommand('linalg-bridge:explain', { execute: explain });
  const panel = new BridgePanel({
    ...world,
    commands,
    trans: loadTranslations(null)
  });
  const node = await attach(panel);
  const part = (...labels) =>
    node.querySelector(
      labels.map(label => `[aria-label="${label}"]`).join(' ')
    );
  return { ...world, explain, node, panel, part };
}

const widthsIn = node =>
  [...node.querySelectorAll('[role=meter] > div')].map(
    ({ style }) => style.width
  );

describe('the panel', () => {
  it.each([
    ['connecting', 'Connecting'],
    ['lost', 'reconnects by itself'],
    ['silent', 'No data since'],
    ['no-extension', 'jupyter server extension enable linalg_bridge'],
    ['refused', 'log in again'],
    ['no-stream', 'WebSocket does not open'],
    ['unreadable', 'cannot be read']
  ])(
    'has words for the phase %s, and keeps the selector',
    async (phase, words) => {
      const { node, part, setState } = await show();
      await settle(() => setState({ phase, since: 0 }));
      expect(node.textContent).toContain(words);
      expect(part('Devices').classList).toContain('lm-mod-hidden');
      expect(part('Fallback mode').classList).not.toContain('lm-mod-hidden');
    }
  );

  it.each([
    [null, 'Open a notebook'],
    [{ kernelId: null }, 'has no kernel'],
    [{}, 'put %%linalg at the top'],
    [{ kernelId: 'remote' }, 'on another machine'],
    [{ setup: { phase: 'not-python' } }, 'Only Python kernels'],
    [{ mode: 'gpu', setup: { phase: 'waiting' } }, 'once the kernel is free'],
    [
      { setup: { phase: 'no-package', python: "'/a `b`/python'" } },
      "'/a `b`/python' -m pip install jupyterlab-linalg-bridge"
    ],
    [
      { setup: { phase: 'failed', python: 'python', error: 'E: e' } },
      'pip install --upgrade'
    ]
  ])('says why it shows no bridge for %j', async (link, words) => {
    const { node, part } = await show(snapshot(), { link });
    expect(node.textContent).toContain(words);
    expect(part('Back ends')).toBeNull();
  });

  it('guesses nothing of a remote kernel', async () => {
    const { part } = await show(snapshot(), { link: { kernelId: 'remote' } });
    expect(part('Fallback chain')).toBeNull();
    expect(part('Factorizations').textContent).toContain('Unknown');
  });

  it('rests while hidden, and catches up when shown', async () => {
    const { node, panel, status, publish } = await show();
    expect(status.watchers).toBe(1);
    panel.hide();
    expect(status.watchers).toBe(0);
    await settle(() =>
      publish(snapshot({ devices: [host({ name: 'Another' })] }))
    );
    expect(node.textContent).not.toContain('Another');
    await settle(() => panel.show());
    expect(node.textContent).toContain('Another');
    expect(status.watchers).toBe(1);
  });
});

describe('Devices', () => {
  const NONE = { total: null, used: null };
  const half = used => ({
    id: `MIG-${used}`,
    name: 'half',
    memory: { total: 4 * GIB, used }
  });

  it.each([
    [{ memory: { total: 8 * GIB, used: 2 * GIB } }, '2 of 8 GiB', ['25%']],
    [{ memory: { total: 8 * GIB, used: null } }, '8 GiB, use unknown', []],
    [{ memory: { total: null, used: GIB } }, '1 GiB used', []],
    [{ memory: NONE }, 'Utilisation unknown', []],
    [{ memory: NONE, isUnified: true }, '4 of 16 GiB', ['25%']],
    [
      { memory: NONE, instances: [half(0), half(GIB)] },
      '1 of 8 GiB',
      ['12.5%']
    ],
    [
      { memory: NONE, instances: [half(null), half(GIB)] },
      '8 GiB, use unknown',
      []
    ],
    [
      { temperature: 61, power: 99.6, powerLimit: 300 },
      '61 °C · 100 of 300 W',
      []
    ],
    [{ temperature: null }, 'Temperature unknown · power unknown', []]
  ])('shows the GPU %j', async (fields, words, widths) => {
    const { part } = await show(
      snapshot({ devices: [gpu(0, fields), host()] })
    );
    expect(part('GPU 0').textContent).toContain(words);
    expect(widthsIn(part('GPU 0'))).toEqual(widths);
  });

  it.each([
    [
      [2, 1],
      ['25%', '12.5%', '12.5%']
    ],
    [
      [6, 2],
      ['37.5%', '12.5%']
    ]
  ])('splits half a GPU among holders of %j GiB', async (sizes, widths) => {
    const { part } = await show(
      snapshot({
        devices: [gpu(0, { memory: { total: 8 * GIB, used: 4 * GIB } })],
        holdings: sizes.map(size =>
          holding(`k${size}`, { 'GPU-0': size * GIB })
        )
      })
    );
    expect(widthsIn(part('GPU 0'))).toEqual(widths);
  });

  it.each([
    [['GPU-1'], ['hidden', 'visible']],
    [null, []]
  ])('marks the GPUs %j as visible', async (visibleDevices, tags) => {
    const { part } = await show(
      snapshot({
        devices: [gpu(0), gpu(1), host()],
        holdings: [holding('a', {}, { visibleDevices })]
      })
    );
    expect(textsOf(part('Devices'), '.jp-LinalgBridge-tag')).toEqual(tags);
    expect(part('Devices').textContent.includes('cannot be told')).toBe(
      !visibleDevices
    );
  });
});

describe('Holders', () => {
  it('puts the largest first, under its present name, as text', async () => {
    const holdings = [
      holding('a', { host: GIB }),
      holding('b', { 'GPU-0': GIB })
    ];
    const sessions = [
      { type: 'notebook', path: 'x/<img src=x>.ipynb', kernel: { id: 'b' } }
    ];
    const { part } = await show(snapshot({ holdings }), { sessions });
    expect(textsOf(part('Holders'), '.jp-LinalgBridge-name')).toEqual([
      '<img src=x>.ipynb',
      'a.ipynb'
    ]);
  });

  it('shows a few of many, and always the active notebook', async () => {
    const others = Array.from({ length: 19 }, (_, n) =>
      holding(`k${n}`, { 'GPU-0': 1 })
    );
    const { part } = await show(
      snapshot({ holdings: [holding('a'), ...others] })
    );
    const names = () => textsOf(part('Holders'), '.jp-LinalgBridge-name');
    expect(names()).toEqual(
      ['k0', 'k1', 'k2', 'k3', 'k4', 'a'].map(id => `${id}.ipynb`)
    );
    await settle(() =>
      part('Holders').querySelector('.jp-LinalgBridge-textButton').click()
    );
    expect(names()).toHaveLength(20);
  });

  it.each([
    [
      {
        holdings: [
          holding(
            'a',
            {},
            { frameworks: [{ name: 'jax', reserved: 6 * GIB, used: GIB }] }
          )
        ]
      },
      'JAX: 1 GiB used of 6 GiB reserved'
    ],
    [
      {
        holdings: [
          holding(
            'a',
            {},
            { frameworks: [{ name: 'tensorflow', reserved: null, used: GIB }] }
          )
        ]
      },
      'TensorFlow: 1 GiB used, reserve unknown'
    ],
    [{ holdings: [holding('a', { 'GPU-0': null })] }, 'GPU 0: unknown'],
    [
      {
        holdings: [
          holding('x', {}, { kind: 'unknown', name: null, kernel: null })
        ]
      },
      'as in containers and WSL'
    ],
    [
      { devices: [gpu(0, { memory: { total: 8 * GIB, used: 4 * GIB } })] },
      'names no process'
    ],
    [{ holdings: [] }, 'No kernel is seen']
  ])('has words for case %#', async (fields, words) => {
    expect(
      (await show(snapshot(fields))).part('Holders').textContent
    ).toContain(words);
  });
});

describe('Handles', () => {
  it('lists the context and each library, and explains a failed one', async () => {
    const lastError = 'cublasCreate_v2 returned 3.';
    const { explain, part } = await show(
      withBridge({
        handles: [
          handle('context'),
          handle('cublas', { state: 'failed', uses: 0, lastError })
        ],
        libraries: [
          { name: 'cublas', path: '/lib' },
          { name: 'cusolver', path: '/lib' },
          {
            name: 'cudss',
            path: null,
            cause: 'cuda-library-missing',
            message: 'No cuDSS.'
          }
        ]
      })
    );
    expect(textsOf(part('Handles'), 'li[aria-label]')).toEqual([
      'ContextReadyGPU 0 · Version 12.9 · 3 uses',
      `cuBLASFailedGPU 0 · Version 12.9 · 0 usesLast error: ${lastError}Explain`,
      'cuSOLVERNot in use',
      'cuDSSMissingNo cuDSS.'
    ]);
    part('cuBLAS').querySelector('button').click();
    expect(explain).toHaveBeenCalledExactlyOnceWith({
      text: lastError,
      kernelId: 'a',
      library: 'cublas',
      device: 'GPU-0'
    });
  });

  it.each([
    [{ state: 'idle' }, ['Idle', 'Installed. It loads when a call needs it.']],
    [{ state: 'ready', calls: 2 }, ['Ready', '2 calls']],
    [
      { state: 'ready', calls: 1, version: '9.1' },
      ['Ready', 'Version 9.1 · 1 call']
    ],
    [
      { state: 'unavailable', message: 'Not <b>here</b>.', fix: 'Run `pip`.' },
      ['Unavailable', 'Not <b>here</b>.', 'Run pip.']
    ],
    [{ state: 'failed', message: 'It crashed.' }, ['Failed', 'It crashed.']]
  ])('shows the back end %j', async (fields, words) => {
    const { part } = await show(
      withBridge({ backends: [backend('mkl', fields)] })
    );
    expect(textsOf(part('Back ends'), 'span, p')).toEqual(['MKL', ...words]);
  });
});

describe('Factorizations', () => {
  it('gives each with its size and hits', async () => {
    const entries = [
      cached(),
      cached({ format: 'dense', method: 'lu', hits: 1, held: true })
    ];
    const { part } = await show(
      withBridge({ cache: { budget: 4 * GIB, bytes: GIB, entries } })
    );
    expect(textsOf(part('Factorizations'), 'p')).toEqual([
      '2 cached · 1 GiB of 4 GiB · 4 hits',
      '3 hits · sparse float64 · Cholesky on MKL',
      '1 hit · dense float64 · LU on MKL · held by an object'
    ]);
  });
});
