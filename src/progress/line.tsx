import type { TranslationBundle } from '@jupyterlab/translation';
import { ReactWidget } from '@jupyterlab/ui-components';
import * as React from 'react';

import type { Activity } from '../../kernel-bridge/src/protocol/status';
import { formatBackend, formatElapsed } from '../text/format';
import { formatFacts, formatIterations, formatPhase } from '../text/words';

/** A running call's phase, residual and elapsed time. It is no output, so it is never saved. */
export class ProgressLine extends ReactWidget {
  constructor(trans: TranslationBundle) {
    super();
    this._trans = trans;
    this.addClass('jp-LinalgBridge-progress');
    this.node.setAttribute('role', 'timer');
  }

  /** @param now The server's time, which may not be this machine's. */
  setActivity(activity: Activity, now: number): void {
    if (activity !== this._activity) {
      this._activity = activity;
      this._startedAt = performance.now() - (now - activity.startedAt);
      this.update();
    }
  }

  override dispose(): void {
    clearInterval(this._timer);
    super.dispose();
  }

  protected render(): React.ReactElement | null {
    if (!this._activity) {
      return null;
    }
    const { function: name, phase, backend, progress } = this._activity;
    const trans = this._trans;
    return (
      <>
        {formatFacts([
          `linalg: ${name}`,
          trans.__(
            '%1 on %2',
            formatPhase(phase, trans),
            formatBackend(backend, trans)
          ),
          !!progress &&
            trans.__(
              'residual %1 after %2',
              progress.residual.toExponential(0),
              formatIterations(progress.iterations, trans)
            ),
          formatElapsed((performance.now() - this._startedAt) / 1000)
        ])}
      </>
    );
  }

  private readonly _trans: TranslationBundle;
  private readonly _timer = setInterval(() => this.update(), 250);
  private _activity: Activity | null = null;
  private _startedAt = 0;
}
