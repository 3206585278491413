import { type ISessionContext, SessionContext } from '@jupyterlab/apputils';
import type { Widget } from '@lumino/widgets';

/** That of a notebook or a console. */
export function sessionIn(widget: Widget | null): ISessionContext | null {
  const session = widget && 'sessionContext' in widget && widget.sessionContext;
  return session instanceof SessionContext ? session : null;
}
