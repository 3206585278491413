import { describe, expect, it } from 'vitest';

import { chainOf } from '../../src/overview/chain';
import { loadTranslations } from '../../src/text/translation';
import { createOverview } from '../create-overview';
import {
  backend,
  call,
  fellBack,
  filled,
  holding,
  host,
  snapshot,
  withBridge
} from '../samples';

const trans = loadTranslations(null);

describe('the chain', () => {
  const noGpu = snapshot({
    devices: [host()],
    gpuProblem: { cause: 'x', message: 'No driver.' }
  });
  const hidden = snapshot({
    holdings: [holding('a', {}, { visibleDevices: [] })]
  });
  const chosenLater = {
    ...fellBack(),
    holdings: [holding('a', {}, { routing: { mode: 'kernel', since: 3000 } })]
  };

  it.each([
    ['off', snapshot(), 'kernel', false, 'Waits for a routed cell.'],
    ['auto', snapshot(), 'kernel', false, 'Waits for a call'],
    ['gpu', snapshot(), 'gpu', false, 'Takes the next'],
    ['cpu', snapshot(), 'cpu', false, 'Mode CPU leaves it out.'],
    ['gpu', noGpu, 'cpu', true, 'No driver.'],
    ['auto', noGpu, 'kernel', false, 'No driver.'],
    ['gpu', hidden, 'cpu', true, 'CUDA_VISIBLE_DEVICES'],
    ['off', fellBack(), 'cpu', true, 'A handle could not'],
    ['off', chosenLater, 'kernel', false, 'A handle could not'],
    [
      'auto',
      withBridge({ lastCall: call({ mode: 'auto', backend: 'mkl' }) }),
      'cpu',
      false,
      'not expected to be faster'
    ]
  ])('in mode %s, case %#', (mode, sample, active, isDegraded, ofGpu) => {
    const { overview } = createOverview(sample, { link: { mode } });
    const chain = chainOf(overview.active, sample, trans);
    expect(chain).toMatchObject({ active, isDegraded });
    expect(chain.links[0].why).toContain(ofGpu);
  });
});

describe('the history', () => {
  it('keeps its span in a bounded number of points, ending with the newest', () => {
    const { overview, publish } = createOverview(snapshot());
    for (let time = 1100; time <= 400_000; time += 100) {
      publish(snapshot({ time, devices: [filled(time / 4000)] }));
    }
    const points = overview.history.of('GPU-0');
    expect(points.length).toBeLessThan(402);
    expect(points[0].time).toBeGreaterThanOrEqual(100_000);
    expect(points[0].time).toBeLessThan(101_000);
    expect(points.at(-1)).toEqual({
      time: 400_000,
      memory: 100,
      utilization: null
    });
  });

  it('has a gap where the connection was lost', () => {
    const { overview, publish, setState } = createOverview(snapshot());
    setState({ phase: 'lost' });
    publish(snapshot({ time: 9000 }));
    expect(overview.history.of('host').map(({ memory }) => memory)).toEqual([
      25,
      null,
      25
    ]);
  });
});

it.each([
  ['openblas', 'singular-matrix', 'unused', 'It did not take'],
  ['mkl', 'mkl-missing', 'blocked', 'MKL is missing.']
])(
  'blames a missing library only for its own fallback: %s',
  (name, cause, state, why) => {
    const missing = {
      state: 'unavailable',
      cause: 'mkl-missing',
      message: 'No MKL.'
    };
    const sample = withBridge({
      backends: [backend('openblas'), backend('mkl', missing)],
      lastCall: call({
        mode: 'cpu',
        backend: 'kernel',
        reason: 'Why.',
        passed: [{ backend: name, problem: { cause, message: 'Why.' } }],
        isFallback: true
      })
    });
    const { overview } = createOverview(sample);
    expect(chainOf(overview.active, sample, trans).links[1]).toMatchObject({
      state,
      why: expect.stringContaining(why)
    });
  }
);

it('keeps the colour of a holder while others come and go', () => {
  const of = (...ids) => snapshot({ holdings: ids.map(id => holding(id)) });
  const { overview, publish } = createOverview(of('a', 'b'));
  publish(of('b', 'c', 'd'));
  expect(overview.holders.map(({ color }) => color)).toEqual([1, 0, 2]);
});

it('gives the holders of one GPU different colours, among many kernels', () => {
  const ids = [...'abcdefghijklmnop'];
  const of = (...onGpu) =>
    snapshot({
      holdings: ids.map(id =>
        holding(id, onGpu.includes(id) ? { 'GPU-0': 1 } : {})
      )
    });
  const { overview, publish } = createOverview(of());
  const colorOf = id => overview.holders.find(({ key }) => key === id).color;
  expect(colorOf('a')).toBe(colorOf('i'));
  publish(of('a', 'i'));
  expect(colorOf('a')).not.toBe(colorOf('i'));
});

it("shows the kernel's mode while it is busy, and keeps it when the connection goes", () => {
  const routing = { mode: 'gpu', since: 900 };
  const { overview, setState } = createOverview(
    snapshot({ holdings: [holding('a', {}, { routing })] }),
    { link: { mode: 'cpu', setup: { phase: 'waiting' } } }
  );
  expect(overview.active).toMatchObject({ mode: 'gpu', preferred: 'cpu' });
  setState({ phase: 'lost' });
  expect(overview.active.mode).toBe('gpu');
});

it.each([
  ['old.ipynb', 'new.ipynb'],
  ['renew.ipynb', 'new.ipynb'],
  ['work/new.ipynb', 'work/new.ipynb'],
  ['work/new.ipynb (a)', 'work/new.ipynb (a)']
])('names a renamed kernel that the monitor calls %s', (name, shown) => {
  const sessions = [
    { id: 's', type: 'notebook', path: 'work/new.ipynb', kernel: { id: 'a' } }
  ];
  const { overview } = createOverview(
    snapshot({ holdings: [holding('a', {}, { name })] }),
    { sessions }
  );
  expect([overview.active.name, overview.holders[0].name]).toEqual([
    shown,
    shown
  ]);
});
