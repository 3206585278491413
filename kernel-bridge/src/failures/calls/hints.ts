/** Timing a slow call's rewrite on copies, and offering it if it is much faster. */
import type { Fix } from '../../protocol/explanation';
import type { Trial } from '../../protocol/failed-call';
import type { Inquiry } from '../../protocol/inquiry';
import { forTrial, recall } from './code';
import type { ILab } from './diagnosis';
import { Operand } from './operand';
import { REWRITES } from './rewrites';
import { fixesFrom } from './trying';

type Slow = Extract<Inquiry, { type: 'slow' }>;

const LEAST_GAIN = 2;
/** For all the trials together, of which one may take half. */
const MOST_SECONDS = 10;
/** A shorter run is mostly the cost of being the first, and is repeated. */
const STEADY_SECONDS = 0.1;
const MOST_RUNS = 3;

/** Past half the call's own time, a rewrite has lost. */
export function trialSeconds({ seconds }: Slow): number {
  return Math.min(MOST_SECONDS, seconds ?? MOST_SECONDS);
}

export async function hintFor(slow: Slow, lab: ILab): Promise<Fix | undefined> {
  const record = slow.held.call;
  const all = Operand.allOf(record);
  const call = all[record.root];
  const rewritten = REWRITES[slow.rewrite]?.of(call);
  if (!rewritten) {
    return undefined;
  }
  const { title, usually } = rewritten;
  // A trial on other values would say nothing of the call.
  const attempts = record.mayHaveChanged ? [] : rewritten.attempts;
  const timed = new TimedLab(lab, slow.mode);
  const [fix] = await fixesFrom(
    [{ attempts: attempts.map(each => ({ ...each, title })) }],
    { record, call, inner: [], assembled: undefined, claim: null, lab: timed }
  );
  if (!timed.hasRun) {
    return usually ? { title: usually, needsRestart: false } : undefined;
  }
  const after = timed.seconds;
  if (!fix?.tried || after === null) {
    return undefined;
  }
  const before = slow.seconds ?? (await timed.time(call));
  return before !== null && before >= LEAST_GAIN * after
    ? {
        ...fix,
        tried: `${fix.tried} It took ${duration(after)}, against ${duration(before)}.`
      }
    : undefined;
}

/** Runs each trial routed, as the cell was, and keeps its time. */
class TimedLab implements ILab {
  constructor(
    private readonly _lab: ILab,
    mode: Slow['mode']
  ) {
    // A trial has no GPU.
    const inTrial = mode === 'gpu' ? 'cpu' : mode;
    this._routing = [
      'import linalg_bridge',
      `linalg_bridge.route("${inTrial}").__enter__()`,
      'linalg_bridge.status()',
      // No run may find the factors of the last.
      'linalg_bridge.client.session.session.command({"type": "clear-cache"})'
    ];
  }

  /** Whether any trial had its operands. */
  hasRun = false;
  /** Of the last trial, if it ended. */
  seconds: number | null = null;

  examine: ILab['examine'] = examined => this._lab.examine(examined);
  countNonFinite: ILab['countNonFinite'] = operand =>
    this._lab.countNonFinite(operand);
  canRun: ILab['canRun'] = trial => this._lab.canRun(trial);

  async run(plain: Trial): ReturnType<ILab['run']> {
    this.hasRun ||= await this.canRun(plain);
    const imports = [...plain.imports, ...this._routing];
    const trial = { ...plain, imports };
    const outcome = await this._lab.run(trial);
    this.seconds = outcome?.type === 'ran' ? outcome.seconds : null;
    for (
      let runs = 1;
      this.seconds && this.seconds < STEADY_SECONDS && runs < MOST_RUNS;
      runs++
    ) {
      const again = await this._lab.run(trial);
      if (again?.type === 'ran') {
        this.seconds = Math.min(this.seconds, again.seconds);
      }
    }
    return outcome;
  }

  /** Of the call as the user wrote it. */
  async time(call: Operand): Promise<number | null> {
    const inverse = call.form === 'method' ? call.head : call.argument(0);
    // Its value, if that is known, would spare the trial the work.
    const swap: [Operand, ReturnType<typeof recall>][] =
      inverse?.form === 'function' ? [[inverse, recall(inverse, {})]] : [];
    await this.run(forTrial([['result = ', recall(call, { swap })]]));
    return this.seconds;
  }

  private readonly _routing: string[];
}

function duration(seconds: number): string {
  return seconds < 1
    ? `${Number((1000 * seconds).toPrecision(2))} ms`
    : `${Number(seconds.toPrecision(2))} s`;
}
