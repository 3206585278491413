/** What the suspects are given, and what they answer with. */
import type { CauseId } from '../../protocol/causes';
import type { Need } from '../../protocol/diagnosis';
import type {
  Confidence,
  Explanation,
  Pattern
} from '../../protocol/explanation';
import type {
  FailedCall,
  Trial,
  TrialProgress
} from '../../protocol/failed-call';
import type { Verdict } from '../matrix/verdict';
import type { Noun } from '../matrix/words';
import type { Piece } from './code';
import type { Operand } from './operand';

/** An operand to examine, and how to read it. */
export interface IExamined {
  operand: Operand;
  need: Need;
  rightSide?: Operand;
  variables?: Noun;
  isCentred?: boolean;
}

/** What can be done with the operands' numbers, which stay in the kernel until they are wanted. */
export interface ILab {
  /** `null` where the operand cannot be read. */
  examine(examined: IExamined): Promise<Verdict | null>;
  countNonFinite(operand: Operand): Promise<number | null>;
  /** Whether there are copies of its operands. */
  canRun(trial: Trial): Promise<boolean>;
  /** `null` where it cannot be run, or not in time. */
  run(
    trial: Trial
  ): Promise<Extract<TrialProgress, { type: 'raised' | 'ran' }> | null>;
}

export interface ICase {
  record: FailedCall;
  /** The user's call, and the libraries' beneath it from the innermost. */
  call: Operand;
  inner: Operand[];
  /** The sparse matrix that its first three arguments store, if they do. */
  assembled: Operand | undefined;
  /** What the text alone says. */
  claim: Explanation | null;
  lab: ILab;
}

/** A figure of a fix's result, by which the fix is judged. */
export interface IMeasure {
  of: (result: Piece) => Piece;
  /** What to say of it, as a clause, or `null` if the fix has failed. */
  judge: (figure: number) => string | null;
  /** For a relative residual: above this the equations are not solved. */
  tolerance?: number;
}

export interface IAttempt {
  title: string;
  /** It takes the place of the failed call. */
  code: Piece;
  measure?: IMeasure;
  /** What must be true of the operands and the result for the fix to be right, though it runs. */
  guard?: (result: Piece) => Piece;
}

export interface IRemedy {
  /** The first that works is offered. */
  attempts: IAttempt[];
  /** The first removes a measured fault by its very form, so it is offered even if it cannot be tried. */
  isSure?: boolean;
  /** A trial has only the CPU, and so would show nothing. */
  needsDevice?: boolean;
}

/** Code to try, or words alone. */
export type Advice = IRemedy | string;

export interface IDiagnosis {
  cause: CauseId;
  confidence: Confidence;
  summary: string;
  observed: string[];
  advice: Advice[];
  alternatives?: string[];
  pattern?: Pattern;
  /** The operands only suggest it, so it stands only if a remedy works. */
  needsProof?: boolean;
  /** Or if this runs: the call without the fault, which is no fix. */
  probe?: Piece;
  /** More time would let more checks run. */
  isShortOfTime?: boolean;
}

/** Looks for one kind of fault in a call. */
export type Suspect = (
  failure: ICase
) => IDiagnosis | null | Promise<IDiagnosis | null>;

export function remedy(
  title: string,
  code: Piece,
  measure?: IMeasure
): IRemedy {
  return { attempts: [{ title, code, measure }] };
}
