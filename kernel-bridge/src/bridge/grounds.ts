/** Why a call ran on its back end and by its method, in a few words. */
import type { IManifest } from '../backends/manifest';
import type { Call } from '../messages/kernel';
import { definitionOf } from '../operations';
import type { Solved } from '../protocol/common';
import { forcedMethod } from './planning/placement';

export interface IGrounds {
  call: Call;
  manifest: IManifest;
  /** No back end was passed on the way. */
  isFirst: boolean;
  reused: boolean;
  solved: Solved | undefined;
}

const METHODS: Partial<Record<string, string>> = {
  cholesky: 'Cholesky',
  ldl: 'LDLᵀ',
  lu: 'LU',
  multigrid: 'multigrid',
  'mixed-cholesky': 'single precision',
  'mixed-lu': 'single precision'
};

export function groundsInWords(grounds: IGrounds): string | undefined {
  const { call, isFirst, solved } = grounds;
  const sentences = [
    isFirst && forBackend(grounds),
    solved && forMethod(solved, call)
  ];
  return sentences.filter(Boolean).join(' ') || undefined;
}

function forBackend({ call, manifest, reused }: IGrounds): string {
  const { title, name, device, isStandIn } = manifest;
  if (name === process.env.LINALG_BRIDGE_SPARSE) {
    return `${title}, as \`LINALG_BRIDGE_SPARSE\` asks.`;
  }
  if (isStandIn) {
    return `${title}, since no sparse library is at hand.`;
  }
  if (call.mode !== 'auto') {
    return `${title}, the first choice of mode \`${call.mode}\` for this call.`;
  }
  if (call.always) {
    return `${title}, since \`--always\` ranks the kernel last.`;
  }
  if (reused) {
    return `${title}, which had this matrix set up.`;
  }
  if (device === 'gpu') {
    return `${title}, expected to be faster than the CPU.`;
  }
  return isSparse(call) && forcedMethod() === 'multigrid'
    ? `${title}, which can iterate.`
    : `${title}, expected to be faster than the original${call.isRepeat ? ' for a matrix that comes back' : ''}.`;
}

function forMethod({ method, after, isOnly }: Solved, call: Call): string {
  const name = METHODS[method] ?? method;
  const earlier = after && (METHODS[after.method] ?? after.method);
  const said = (clause: string): string =>
    `${name[0].toUpperCase()}${name.slice(1)}, ${clause}.`;
  if (after?.by === 'memory') {
    return said(`since ${earlier} would not fit in memory`);
  }
  if (after && earlier !== name) {
    return said(
      after.by === 'cost'
        ? `which costs less than ${earlier} over so many solves`
        : `since ${earlier} gave up on this matrix`
    );
  }
  switch (method) {
    case 'multigrid':
      return said(
        forcedMethod() === 'multigrid'
          ? 'as `LINALG_BRIDGE_METHOD` asks'
          : isOnly
            ? 'since this back end cannot factor'
            : 'expected to cost less than factors'
      );
    case 'cholesky':
      return said('since the matrix is positive definite');
    case 'ldl':
      return said('since the matrix is symmetric and does not suit Cholesky');
    case 'lu':
      return said(
        isSparse(call)
          ? 'since the matrix is not symmetric'
          : 'the method for a general matrix'
      );
    default:
      return said('refined in double, which is quicker for one solve');
  }
}

function isSparse({ operation }: Call): boolean {
  return definitionOf(operation.kind).traits.storage === 'sparse';
}
