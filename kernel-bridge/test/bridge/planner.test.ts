/** Mode auto, with made-up speeds. */
import { describe, expect, it } from 'vitest';

import { chain, DONE, product, refused, square } from './fakes';

const openblas = { single: 4e11, double: 2e11, transfer: null };
const DATACENTRE = { single: 2e13, double: 1e13, transfer: 2e10 };
const CONSUMER = { single: 2e13, double: 3e11, transfer: 1e10 };

async function choice(cuda, operation) {
  const { call, asked } = chain(
    { cuda: DONE, openblas: DONE },
    { cuda, openblas }
  );
  const first = await call('auto', { always: false, operation });
  expect(first.backend, 'no call waits for a measurement').not.toBe('cuda');
  await new Promise(resolve => setImmediate(resolve));
  const outcomes = [
    await call('auto', { always: false, operation }),
    await call('auto', { always: false, operation })
  ];
  expect(outcomes[1]).toEqual(outcomes[0]);
  expect(outcomes[0]).toMatchObject({ reason: null, fallback: false });
  return {
    backend: outcomes[0].backend,
    measured: asked.filter(each => each === 'measure cuda').length
  };
}

function solve(order: number) {
  const matrix = { a: square(order), dtype: 'float64' };
  return { kind: 'dense-solve', handle: null, matrix, system: null };
}

describe('auto', () => {
  it.each([
    ['a fast GPU', DATACENTRE, product(8000), 'cuda'],
    ['slow doubles', CONSUMER, product(8000), 'kernel'],
    ['fast singles', CONSUMER, product(8000, 'float32'), 'cuda'],
    ['a slow link', { ...DATACENTRE, transfer: 1e8 }, product(8000), 'kernel'],
    ['more to move than to compute', DATACENTRE, product(1000), 'kernel'],
    ['a large solve', DATACENTRE, solve(12_000), 'cuda'],
    ['a large solve and slow doubles', CONSUMER, solve(12_000), 'openblas']
  ])(
    'with %s, measures once and chooses',
    async (_, rates, operation, backend) => {
      expect(await choice(rates, operation)).toEqual({ backend, measured: 1 });
    }
  );

  it.each([
    ['little work', product(500)],
    [
      'eigenvectors',
      { kind: 'eigh', a: square(20_000), vectors: square(20_000) }
    ],
    ['reflectors', { kind: 'qr', a: square(20_000) }]
  ])('does not touch the GPU for %s', async (_, operation) => {
    expect(await choice(DATACENTRE, operation)).toEqual({
      backend: 'kernel',
      measured: 0
    });
  });
});

describe('the back end that needs no library', () => {
  const UNSUITED = refused('multigrid-unsuited');
  const passedIn = ({ passed }) => passed.map(each => each.backend);

  it('is not asked while a library works, whatever that says', async () => {
    const { call, asked } = chain({
      mkl: refused('singular-matrix'),
      portable: DONE
    });
    expect((await call('cpu')).backend).toBe('kernel');
    expect(asked).not.toContain('run portable');
  });

  it('answers with no fallback where none is installed', async () => {
    const { call } = chain({ mkl: 'missing', portable: DONE });
    expect(await call('cpu', { strict: true })).toMatchObject({
      backend: 'portable',
      fallback: false
    });
  });

  it('leaves the others to say what to install when it cannot answer', async () => {
    const { call } = chain({ mkl: 'missing', portable: UNSUITED });
    const outcome = await call('auto');
    expect(passedIn(outcome)).toEqual(['portable', 'mkl']);
    expect(outcome).toMatchObject({ backend: 'kernel', fallback: false });
    expect(outcome.reason).toContain('Get it.');
  });

  it('stands in for a library that has failed to load', async () => {
    const { call } = chain({ mkl: 'broken', portable: DONE });
    await call('cpu');
    const outcome = await call('cpu');
    expect([outcome.backend, passedIn(outcome)]).toEqual(['portable', ['mkl']]);
  });
});
