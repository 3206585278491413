import type { BackendName, Phase, Progress } from '../protocol/common';

/** Shorter calls are never announced. */
const NOTICEABLE_MILLISECONDS = 100;

/** A call in progress. Times are in milliseconds since the epoch. */
export interface IActivity {
  function: string;
  backend: BackendName;
  phase: Phase;
  progress?: Progress;
  startedAt: number;
  phaseStartedAt: number;
}

/** Follows the call in progress, and tells of it once it has lasted long enough to be seen. */
export class ActivityTracker {
  constructor(onChange: () => void) {
    this._onChange = onChange;
  }

  get current(): IActivity | null {
    return this._isAnnounced ? this._activity : null;
  }

  /** The first phase begins the call. */
  enter(
    name: string,
    backend: BackendName,
    phase: Phase,
    progress?: Progress
  ): void {
    const now = Date.now();
    const earlier = this._activity;
    this._activity = {
      function: name,
      backend,
      phase,
      progress,
      startedAt: earlier?.startedAt ?? now,
      phaseStartedAt:
        earlier?.phase === phase && progress ? earlier.phaseStartedAt : now
    };
    this._timer ??= setTimeout(() => {
      this._isAnnounced = true;
      this._onChange();
    }, NOTICEABLE_MILLISECONDS);
    if (this._isAnnounced) {
      this._onChange();
    }
  }

  end(): void {
    clearTimeout(this._timer);
    this._timer = undefined;
    this._activity = null;
    if (this._isAnnounced) {
      this._isAnnounced = false;
      this._onChange();
    }
  }

  private readonly _onChange: () => void;
  private _activity: IActivity | null = null;
  private _isAnnounced = false;
  private _timer: NodeJS.Timeout | undefined;
}
