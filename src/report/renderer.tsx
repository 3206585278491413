import type { INotebookTracker } from '@jupyterlab/notebook';
import type { IRenderMime } from '@jupyterlab/rendermime';
import type { TranslationBundle } from '@jupyterlab/translation';
import { ReactWidget } from '@jupyterlab/ui-components';
import * as React from 'react';

import {
  Report,
  REPORT_MIME_TYPE
} from '../../kernel-bridge/src/protocol/report';
import { actionsAt, placeOf } from '../explanation/actions';
import { plainText } from '../text/stored';
import { ReportView } from './view';

export function createReportFactory(
  trans: TranslationBundle,
  tracker: INotebookTracker | null = null
): IRenderMime.IRendererFactory {
  return {
    // Every stored string is shown as text, so untrusted notebooks may use it.
    safe: true,
    mimeTypes: [REPORT_MIME_TYPE],
    // Ahead of the HTML stored beside it, whose rank is 50.
    defaultRank: 40,
    createRenderer: () => new ReportRenderer(trans, tracker)
  };
}

class ReportRenderer extends ReactWidget implements IRenderMime.IRenderer {
  constructor(trans: TranslationBundle, tracker: INotebookTracker | null) {
    super();
    this._trans = trans;
    this._tracker = tracker;
    this.addClass('jp-LinalgBridge-report');
  }

  renderModel({ data }: IRenderMime.IMimeModel): Promise<void> {
    this._data = data;
    this.update();
    return Promise.resolve();
  }

  protected render(): React.ReactElement | null {
    if (!this._data) {
      return null;
    }
    const report = Report.safeParse(this._data[REPORT_MIME_TYPE]);
    return report.success ? (
      <ReportView
        report={report.data}
        actions={actionsAt(placeOf(this.node, this._tracker))}
        trans={this._trans}
      />
    ) : (
      <pre className="jp-LinalgBridge-plainReport">
        {plainText(this._data['text/plain']) ||
          this._trans.__('This linear algebra report cannot be read.')}
      </pre>
    );
  }

  private readonly _trans: TranslationBundle;
  private readonly _tracker: INotebookTracker | null;
  private _data: IRenderMime.IMimeModel['data'] | null = null;
}
