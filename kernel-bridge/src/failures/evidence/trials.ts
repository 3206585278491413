/** Running trials in a Python of their own, which may be stopped or crash at any point. */
import { type ChildProcess, spawn } from 'node:child_process';

import { type Trial, TrialProgress } from '../../protocol/failed-call';
import type { HeldCall, Supply } from '../../protocol/inquiry';
import { handOver } from '../../system/children';
import { Inbox, writeMessage } from '../../system/json-lines';
import type { ILab } from '../calls/diagnosis';
import { Clock } from './clock';

const PROGRAM = 'linalg_bridge.failures.calls.trials';
/** For a library to load from a cold disk. */
const LOADING_SECONDS = 30;

export class Trials {
  /** @param _secondsLeft For all the trials together. */
  constructor(
    { python, variables, memory }: HeldCall,
    private readonly _copies: NonNullable<Supply['copies']>,
    private _secondsLeft: number
  ) {
    // One slow trial must leave the others their turn.
    this._secondsEach = _secondsLeft / 2;
    const { stdio, handle } = handOver(memory, 3);
    this._start = () =>
      spawn(python, ['-P', '-m', PROGRAM, String(handle)], {
        stdio: ['pipe', 'pipe', 'ignore', stdio],
        env: { ...process.env, ...variables }
      });
  }

  hasValuesFor({ values }: Trial): boolean {
    return values.every(each => each in this._copies);
  }

  async run(trial: Trial): ReturnType<ILab['run']> {
    if (this._secondsLeft <= 0 || !this.hasValuesFor(trial)) {
      return null;
    }
    const { child, inbox, clock } = (this._running ??= this._begin());
    clock.allow(LOADING_SECONDS);
    if (child.stdin) {
      writeMessage(child.stdin, trial);
    }
    if ((await inbox.next())?.type !== 'loaded') {
      return null;
    }
    clock.allow(Math.min(this._secondsEach, this._secondsLeft));
    const outcome = await inbox.next();
    this._secondsLeft -= clock.elapsed;
    clock.allow(Infinity);
    if (!outcome) {
      this._running = undefined;
      // What crashes this process would crash the kernel.
      return child.killed ? null : { type: 'raised' };
    }
    return outcome.type === 'ran' || outcome.type === 'raised' ? outcome : null;
  }

  close(): void {
    this._running?.child.kill('SIGKILL');
  }

  private _begin(): IRunning {
    const child = this._start();
    // A process that did not start, or was stopped, leaves its input unread.
    child.on('error', () => undefined).stdin?.on('error', () => undefined);
    if (child.stdin) {
      writeMessage(child.stdin, this._copies);
    }
    return {
      child,
      inbox: new Inbox(child.stdout, TrialProgress),
      clock: new Clock(child)
    };
  }

  private readonly _secondsEach: number;
  private readonly _start: () => ChildProcess;
  private _running: IRunning | undefined;
}

interface IRunning {
  child: ChildProcess;
  inbox: Inbox<TrialProgress>;
  clock: Clock;
}
