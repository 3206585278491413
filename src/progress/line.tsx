import type { TranslationBundle } from '@jupyterlab/translation';
import { ReactWidget } from '@jupyterlab/ui-components';
import * as React from 'react';

import type {
  Activity,
  Running
} from '../../kernel-bridge/src/protocol/status';
import { formatBackend, formatElapsed } from '../text/format';
import { formatFacts, formatIterations, formatPhase } from '../text/words';

/** In the bridge, or as the original. */
type LongCall = Activity | NonNullable<Running['original']>;

/** A running call's phase, residual and elapsed time. It is no output, so it is never saved. */
export class ProgressLine extends ReactWidget {
  constructor(trans: TranslationBundle) {
    super();
    this._trans = trans;
    this.addClass('jp-LinalgBridge-progress');
    this.node.setAttribute('role', 'timer');
  }

  /** @param now The server's time, which may not be this machine's. */
  setCall(call: LongCall, now: number): void {
    if (call !== this._call) {
      this._call = call;
      this._startedAt = performance.now() - (now - call.startedAt);
      this.update();
    }
  }

  override dispose(): void {
    clearInterval(this._timer);
    super.dispose();
  }

  protected render(): React.ReactElement | null {
    if (!this._call) {
      return null;
    }
    return (
      <>
        {formatFacts([
          `linalg: ${this._call.function}`,
          ...stateOf(this._call, this._trans),
          formatElapsed((performance.now() - this._startedAt) / 1000)
        ])}
      </>
    );
  }

  private readonly _trans: TranslationBundle;
  private readonly _timer = setInterval(() => this.update(), 250);
  private _call: LongCall | null = null;
  private _startedAt = 0;
}

function stateOf(call: LongCall, trans: TranslationBundle): (string | false)[] {
  if ('isComparison' in call) {
    return [
      call.isComparison
        ? trans.__('running the original, to compare')
        : trans.__('running in the kernel')
    ];
  }
  const { phase, backend, progress } = call;
  return [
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
      )
  ];
}
