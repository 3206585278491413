import { readdirSync } from 'node:fs';

import { describe, expect, it } from 'vitest';

import { titleOf, topicOf, TRIGGERS } from '../../../src/failures/catalogue';
import { CAUSES } from '../../../src/failures/catalogue/causes';
import { CauseId } from '../../../src/protocol/causes';

const IDS = CAUSES.map(({ id }) => id);

describe('the catalogue', () => {
  it('registers each file of causes once, under its own name', () => {
    const files = readdirSync(
      new URL('../../../src/failures/catalogue/causes', import.meta.url)
    );
    expect(IDS.map(id => `${id}.ts`).sort()).toEqual(files.sort());
  });

  it('refers only to causes that it has', () => {
    const named = CAUSES.flatMap(({ symptoms = [], lookalikes = [] }) => [
      ...symptoms,
      ...lookalikes
    ]);
    expect(named.filter(id => !IDS.includes(id))).toEqual([]);
  });

  it('has an entry for each cause that the bridge reports', () => {
    expect(CauseId.options.filter(id => !IDS.includes(id)).sort()).toEqual([
      'bridge-busy',
      'bridge-missing',
      // The words of this and of `nvml-hang` are explained as `gpu-lost`.
      'gpu-unreadable',
      'index-out-of-range',
      'kernel-is-better',
      'malformed-pivots',
      'monitor-failed',
      'multigrid-unsuited',
      'node-broken',
      'node-too-old',
      'nvml-hang',
      'platform-unsupported',
      'unknown-handle',
      'worker-out-of-memory'
    ]);
  });

  it('has no two causes that each bring about the other', () => {
    const pairs = CAUSES.flatMap(({ id, symptoms = [] }) =>
      symptoms.map(other => [id, other].sort().join())
    );
    expect(pairs.filter((pair, at) => pairs.indexOf(pair) !== at)).toEqual([]);
  });

  it('gives titles and topics by id', () => {
    expect([titleOf('singular-matrix'), topicOf('singular-matrix')]).toEqual([
      'Singular matrix',
      'matrix'
    ]);
    expect(titleOf('constructor')).toBeUndefined();
  });
});

describe('the triggers', () => {
  it('are lowercase ASCII with single spaces', () => {
    expect(
      TRIGGERS.filter(phrase => !/^ ?[!-@[-~]+(?: [!-@[-~]+)* ?$/.test(phrase))
    ).toEqual([]);
  });

  it.each(
    'dimension dimensions shape shapes dtype float32 nan gpu cuda singular converge finite driver thread version matrix'.split(
      ' '
    )
  )('are not in an error that only quotes the name %j', name => {
    const text = `keyerror: '${name}' nameerror: name '${name}' is not defined`;
    expect(TRIGGERS.filter(phrase => text.includes(phrase))).toEqual([]);
  });

  it.each([
    "NameError: name 'matrix' is not defined",
    "NameError: name 'gpu' is not defined",
    "KeyError: 'CUDA_VISIBLE_DEVICES'",
    "AttributeError: 'NoneType' object has no attribute 'shape'",
    "AttributeError: 'list' object has no attribute 'dtype'",
    "ModuleNotFoundError: No module named 'torch'",
    "ImportError: cannot import name 'Mapping' from 'collections'",
    "FileNotFoundError: [Errno 2] No such file or directory: 'data.csv'",
    "PermissionError: [Errno 13] Permission denied: '/etc/passwd'",
    'IndexError: index 5 is out of bounds for axis 0 with size 3',
    "TypeError: f() missing 1 required positional argument: 'x'",
    "TypeError: 'int' object is not subscriptable",
    "ValueError: invalid literal for int() with base 10: 'a'",
    'ValueError: too many values to unpack (expected 2)',
    'SyntaxError: invalid syntax. Perhaps you forgot a comma?',
    'ZeroDivisionError: division by zero',
    'ValueError: Index data must be 1-dimensional',
    'TypeError: Invalid value for dtype category',
    'ValueError: Shape of passed values is (3, 1), indices imply (3, 2)',
    'RecursionError: maximum recursion depth exceeded',
    'ConnectionRefusedError: [Errno 111] Connection refused',
    "ValueError: the program's parameter must be one of 'a', 'b'",
    'OSError: the folder does not exist',
    'ValueError: The passwords must have the same length as before',
    'ImportError: this version of the package is too old',
    'RuntimeError: main thread is not in main loop',
    'WebDriverException: the driver executable needs to be in PATH',
    'AssertionError',
    'KeyboardInterrupt'
  ])('are not in %j', text => {
    expect(
      TRIGGERS.filter(phrase => text.toLowerCase().includes(phrase))
    ).toEqual([]);
  });
});
