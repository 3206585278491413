import { cuda } from './cuda/manifest';
import type { IManifest } from './manifest';
import { mkl } from './mkl/manifest';
import { openblas } from './openblas/manifest';
import { portable } from './portable/manifest';
import { suitesparse } from './suitesparse/manifest';

/** In order of preference. Each is also named in its worker's program, which loads it. */
export const MANIFESTS: readonly IManifest[] = [
  cuda,
  openblas,
  mkl,
  suitesparse,
  portable
];
