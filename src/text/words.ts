/** The protocol's records, in words. */
import type { TranslationBundle } from '@jupyterlab/translation';

import type { Phase } from '../../kernel-bridge/src/protocol/common';
import type {
  Device,
  Holding,
  Memory
} from '../../kernel-bridge/src/protocol/devices';
import type { NotebookMode } from '../settings/values';
import { formatBytes, formatCount, inByteUnits } from './format';

export function formatMode(
  mode: NotebookMode,
  trans: TranslationBundle
): string {
  return {
    off: trans.__('Off'),
    auto: trans.__('Auto'),
    gpu: trans.__('GPU'),
    cpu: trans.__('CPU'),
    kernel: trans.__('Kernel')
  }[mode];
}

export function formatPhase(phase: Phase, trans: TranslationBundle): string {
  return {
    loading: trans.__('loading'),
    computing: trans.__('computing'),
    analysing: trans.__('analysing'),
    coarsening: trans.__('coarsening'),
    factoring: trans.__('factoring'),
    checking: trans.__('checking'),
    solving: trans.__('solving'),
    iterating: trans.__('iterating')
  }[phase];
}

/** A method of a later release keeps its own name. */
export function formatMethod(method: string, trans: TranslationBundle): string {
  const names = new Map([
    ['lu', 'LU'],
    ['cholesky', 'Cholesky'],
    ['ldl', 'LDLᵀ'],
    ['symmetric', 'LDLᵀ'],
    ['hermitian', 'LDLᴴ'],
    ['mixed-lu', trans.__('Mixed LU')],
    ['mixed-cholesky', trans.__('Mixed Cholesky')],
    ['multigrid', trans.__('Multigrid')]
  ]);
  return names.get(method) ?? method;
}

export function formatIterations(
  count: number,
  trans: TranslationBundle
): string {
  return trans._n('%2 iteration', '%2 iterations', count, formatCount(count));
}

export function formatDevice(
  { kind, index }: Device,
  trans: TranslationBundle
): string {
  if (kind === 'cpu') {
    return trans.__('Host');
  }
  return index === undefined ? trans.__('GPU') : trans.__('GPU %1', index);
}

export function formatHolder(
  { name, kernel, processes }: Holding,
  trans: TranslationBundle
): string {
  return (
    name ??
    (kernel
      ? trans.__('Kernel %1', kernel.id.slice(0, 8))
      : trans.__('Process %1', processes.at(0)?.pid))
  );
}

export function formatSize(
  bytes: number | null | undefined,
  trans: TranslationBundle
): string {
  return typeof bytes === 'number' ? formatBytes(bytes) : trans.__('unknown');
}

export function formatMemory(
  { total, used }: Memory,
  trans: TranslationBundle
): string {
  if (total === null) {
    return used === null
      ? trans.__('Unknown')
      : trans.__('%1 used', formatBytes(used));
  }
  if (used === null) {
    return trans.__('%1, use unknown', formatBytes(total));
  }
  // A unit that both share is said once, to fit a narrow sidebar.
  const { figure, unit } = inByteUnits(used);
  return trans.__(
    '%1 of %2',
    unit === inByteUnits(total).unit ? figure : formatBytes(used),
    formatBytes(total)
  );
}

/** A library or framework from a later release keeps its id. */
export function formatLibrary(id: string, trans: TranslationBundle): string {
  const names = new Map([
    ['context', trans.__('Context')],
    ['cublas', 'cuBLAS'],
    ['cusolver', 'cuSOLVER'],
    ['cusparse', 'cuSPARSE'],
    ['cudss', 'cuDSS'],
    ['jax', 'JAX'],
    ['torch', 'PyTorch'],
    ['tensorflow', 'TensorFlow'],
    ['cupy', 'CuPy']
  ]);
  return names.get(id) ?? id;
}

/** Joins the facts that are known. */
export function formatFacts(
  facts: (string | false | null | undefined)[]
): string {
  return facts.filter(Boolean).join(' · ');
}
