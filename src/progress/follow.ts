/** Keeping a progress line under the running cell of one notebook or console. */
import type { ISessionContext } from '@jupyterlab/apputils';
import { type Cell, CodeCell } from '@jupyterlab/cells';
import type { TranslationBundle } from '@jupyterlab/translation';
import type { PanelLayout, Widget } from '@lumino/widgets';

import type { IBridgeStatus } from '../status/tokens';
import { ProgressLine } from './line';

/** Shorter calls would only make the notebook jump. */
const LONG_MILLISECONDS = 1000;

interface IOptions {
  panel: Widget & { sessionContext: ISessionContext };
  cells: () => Iterable<Cell>;
  status: IBridgeStatus;
  trans: TranslationBundle;
}

export function follow({ panel, cells, status, trans }: IOptions): void {
  let request: string | undefined;
  let endedAt = 0;
  let line: ProgressLine | null = null;
  let timer: number | undefined;
  const clear = (): void => {
    clearTimeout(timer);
    line?.dispose();
    line = null;
  };
  const refresh = (): void => {
    const snapshot =
      status.state.phase === 'live' ? status.state.snapshot : null;
    const kernelId = panel.sessionContext.session?.kernel?.id;
    const running = snapshot?.running?.find(({ id }) => id === kernelId);
    const call =
      snapshot?.kernels.find(({ id }) => id === kernelId)?.status.activity ??
      running?.original;
    // The monitor hears of an original's end only at its next look.
    const isOver = !!call && 'isComparison' in call && call.startedAt < endedAt;
    if (!call || isOver) {
      return clear();
    }
    const now = snapshot?.time ?? Date.now();
    const seenAt = performance.now();
    const show = (): void => {
      const all = [...cells()];
      const cell =
        all.find(
          each =>
            each instanceof CodeCell &&
            request &&
            each.outputArea.future?.msg.header.msg_id === request
        ) ??
        // A page that did not start the cell knows it only by its id.
        all.find(each => each.model.id === running?.cell);
      if (!cell) {
        return clear();
      }
      if (line?.parent !== cell) {
        line?.dispose();
        line = new ProgressLine(trans);
        (cell.layout as PanelLayout).addWidget(line);
      }
      line.setCall(call, now + performance.now() - seenAt);
    };
    clearTimeout(timer);
    timer = setTimeout(
      show,
      line ? 0 : call.startedAt + LONG_MILLISECONDS - now
    );
  };
  // Queued cells look alike; the kernel says which one it has begun.
  panel.sessionContext.iopubMessage.connect((_, message) => {
    const { header, parent_header: parent, content } = message;
    if (!('msg_id' in parent)) {
      return;
    }
    if (header.msg_type === 'execute_input') {
      request = parent.msg_id;
    } else if (
      parent.msg_id === request &&
      'execution_state' in content &&
      content.execution_state === 'idle'
    ) {
      endedAt = Date.parse(header.date);
      refresh();
    }
  }, panel);
  status.changed.connect(refresh, panel);
  panel.disposed.connect(clear);
}
