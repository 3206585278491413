/** Krylov methods from a zero guess. Each yields its residual's length after every cycle, and ends if it breaks down. */
import type { Cycle } from './cycle';
import type { IKernels, Vector } from './kernels';

export interface IKrylov {
  vectors: number;
  /** @param work The answer, the right-hand side, which becomes the residual, and the spare vectors. */
  steps(kernels: IKernels, cycle: Cycle, work: Vector[]): Generator<number>;
}

export const CG: IKrylov = {
  vectors: 4,
  *steps(kernels, cycle, [x, r, p, z]) {
    for (let previous = Infinity, kept = 0; ; kept = 1) {
      cycle.apply(r, z);
      const rho = kernels.dot(r, z);
      kernels.combine(1, z, rho / previous, p);
      kernels.multiply(1, cycle.a, p, 0, z, z);
      const curvature = kernels.dot(p, z);
      if (!(rho > 0 && curvature > 0)) {
        return;
      }
      kernels.combine(rho / curvature, p, kept, x);
      kernels.combine(-rho / curvature, z, 1, r);
      previous = rho;
      yield Math.sqrt(kernels.dot(r, r));
    }
  }
};

export const BICGSTAB: IKrylov = {
  vectors: 7,
  *steps(kernels, cycle, [x, r, p, z, v, t, shadow]) {
    kernels.combine(1, r, 0, shadow);
    kernels.combine(1, r, 0, p);
    for (let rho = kernels.dot(r, r), kept = 0; ; kept = 1) {
      cycle.apply(p, z);
      kernels.multiply(1, cycle.a, z, 0, v, v);
      const alpha = rho / kernels.dot(shadow, v);
      if (!(alpha !== 0 && Number.isFinite(alpha))) {
        return;
      }
      kernels.combine(alpha, z, kept, x);
      kernels.combine(-alpha, v, 1, r);
      yield Math.sqrt(kernels.dot(r, r));

      cycle.apply(r, z);
      kernels.multiply(1, cycle.a, z, 0, t, t);
      const omega = kernels.dot(t, r) / kernels.dot(t, t);
      if (!(omega !== 0 && Number.isFinite(omega))) {
        return;
      }
      kernels.combine(omega, z, 1, x);
      kernels.combine(-omega, t, 1, r);
      yield Math.sqrt(kernels.dot(r, r));

      const next = kernels.dot(shadow, r);
      kernels.combine(-omega, v, 1, p);
      kernels.combine(1, r, (next / rho) * (alpha / omega), p);
      rho = next;
    }
  }
};
