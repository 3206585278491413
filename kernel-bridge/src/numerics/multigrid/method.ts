/** Where multigrid stands in a system's chain: before the direct methods, and after those that did not fit. */
import type { IMethod, IOperator, ISolver } from '../solver';
import type { IPattern } from '../sparse/csr';
import {
  type IBudget,
  type IProblem,
  MultigridSolver,
  UNLIMITED
} from './solver';
import { unsuited } from './unsuited';

type Matrices = Pick<IProblem, 'a' | 'flipped' | 'scaling'>;

export interface IMultigrid extends Omit<IProblem, keyof Matrices> {
  /** `null` leaves it as the last resort only. */
  budget: IBudget | null;
  /** Throws a `Refusal` unless the host has this many bytes to spare. */
  reserve?: (bytes: number) => void;
}

/** While the hierarchy of a mesh is built, for each stored entry and each unknown. */
const BYTES = { entry: 48, unknown: 160 };

export function multigridBytes({ order, indices }: IPattern): number {
  return BYTES.entry * indices.length + BYTES.unknown * order;
}

export function withMultigrid(
  direct: IMethod[],
  matrices: Matrices,
  { budget, reserve, ...rest }: IMultigrid
): IMethod[] {
  const setUp = (operator: IOperator, allowed: IBudget): ISolver => {
    if (matrices.a.width !== 1) {
      throw unsuited('takes only real matrices');
    }
    reserve?.(multigridBytes(matrices.a));
    return new MultigridSolver({ ...matrices, ...rest }, operator, allowed);
  };
  const name = 'multigrid';
  // A thin matrix's factors may fit where its hierarchy does not.
  const footprint = Math.max(0, ...direct.map(each => each.footprint)) + 1;
  const first: IMethod[] = budget
    ? [{ name, footprint, setUp: operator => setUp(operator, budget) }]
    : [];
  const last: IMethod = {
    name,
    footprint: 0,
    applies: lacksMemory => lacksMemory && direct.length > 0,
    setUp: operator => setUp(operator, UNLIMITED)
  };
  return [...first, ...direct, last];
}
