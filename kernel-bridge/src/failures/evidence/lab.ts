/** Fetching a held call's numbers from the kernel, to examine them and to try fixes on them. */
import { spawn } from 'node:child_process';

import { Progress, type Subject } from '../../protocol/diagnosis';
import type { Trial } from '../../protocol/failed-call';
import type { HeldCall, Supply, Want } from '../../protocol/inquiry';
import { handOver } from '../../system/children';
import { Inbox, writeMessage } from '../../system/json-lines';
import type { IExamined, ILab } from '../calls/diagnosis';
import type { Operand } from '../calls/operand';
import { ExaminationLog } from '../matrix/examination-log';
import { OUT_OF_TIME } from '../matrix/skip';
import { Verdict } from '../matrix/verdict';
import { Clock } from './clock';
import { Trials } from './trials';

/** For the checks that factor. With the rest, that makes about two seconds. */
const USUAL_SECONDS = 1.6;
/** When the user has asked for longer. */
const PATIENT_SECONDS = 60;
/** The checks that take one pass need far less, and are stopped only on a machine that has stalled. */
const SURVEY_SECONDS = 30;
/** The trials have this many times as long as an examination. */
const TRIALS_SHARE = 3;

export type AskKernel = (want: Want) => Promise<Supply>;

export class Lab implements ILab {
  /** @param _trialSeconds For all the trials together. */
  constructor(
    private readonly _held: HeldCall,
    private readonly _ask: AskKernel,
    private readonly _examiner: string,
    private readonly _trialSeconds?: number
  ) {
    const usual =
      Number(process.env.LINALG_BRIDGE_DIAGNOSIS_SECONDS) || USUAL_SECONDS;
    this._seconds = _held.isPatient ? Math.max(usual, PATIENT_SECONDS) : usual;
  }

  /** The last examination's. */
  verdict: Verdict | null = null;

  async examine({
    operand,
    rightSide,
    need,
    variables,
    isCentred
  }: IExamined): Promise<Verdict | null> {
    const { matrix } = await this._ask({
      wants: 'matrix',
      matrix: operand.id,
      rightSide:
        rightSide?.isKnown && !rightSide.isSparse ? rightSide.id : null,
      centre: isCentred ? Number(variables === 'row') : null,
      needsDefinite: need === 'definite'
    });
    if (!matrix) {
      return null;
    }
    const subject: Subject = {
      ...matrix,
      name: operand.name,
      rightName: rightSide?.name ?? null,
      need,
      variables,
      isCentred,
      isVector: operand.shape.length === 1,
      patience: Math.max(1, this._seconds / USUAL_SECONDS)
    };
    return (this.verdict = new Verdict(
      subject,
      await this._examineInTime(subject)
    ));
  }

  async countNonFinite({ id }: Operand): Promise<number | null> {
    if (!this._counts.has(id)) {
      const { nonFinite } = await this._ask({
        wants: 'non-finite',
        expression: id
      });
      this._counts.set(id, nonFinite ?? null);
    }
    return this._counts.get(id) ?? null;
  }

  async canRun(trial: Trial): Promise<boolean> {
    return (await this._ready()).hasValuesFor(trial);
  }

  async run(trial: Trial): ReturnType<ILab['run']> {
    return (await this._ready()).run(trial);
  }

  close(): void {
    this._trials?.close();
  }

  private async _ready(): Promise<Trials> {
    return (this._trials ??= new Trials(
      this._held,
      (await this._ask({ wants: 'copies' })).copies ?? {},
      this._trialSeconds ?? TRIALS_SHARE * this._seconds
    ));
  }

  /** Resolves with all that the `examiner` program found in time. */
  private async _examineInTime(subject: Subject): Promise<ExaminationLog> {
    const log = new ExaminationLog();
    const { stdio, handle } = handOver(this._held.memory, 3);
    const child = spawn(
      process.execPath,
      [this._examiner, JSON.stringify(handle)],
      {
        stdio: ['pipe', 'pipe', 'ignore', stdio]
      }
    );
    const clock = new Clock(child);
    clock.allow(Math.max(SURVEY_SECONDS, this._seconds));
    if (child.stdin) {
      // A stopped examiner leaves its input unread.
      writeMessage(
        child.stdin.on('error', () => undefined),
        subject
      );
      child.stdin.end();
    }
    const inbox = new Inbox(child.stdout, Progress);
    for (let progress; (progress = await inbox.next());) {
      log.hear(progress);
      if (progress.type === 'surveyed') {
        clock.allow(this._seconds);
      }
    }
    log.stop(child.killed ? OUT_OF_TIME : 'the examination failed');
    return log;
  }

  private readonly _seconds: number;
  private readonly _counts = new Map<number, number | null>();
  private _trials: Trials | undefined;
}
