import { Dialog, Notification, showDialog } from '@jupyterlab/apputils';
import type { Kernel, ServiceManager, Session } from '@jupyterlab/services';
import type { TranslationBundle } from '@jupyterlab/translation';

import { isPython, releaseCaches, retry } from '../notebooks/kernel-requests';
import type { IOverview } from '../overview/tokens';
import type { IBridgeStatus } from '../status/tokens';
import { clearedInWords, releasedInWords, retriedInWords } from './results';

/** A kernel that has not answered by then is running a cell. */
const PATIENCE_MILLISECONDS = 3000;
const SHOWN_MILLISECONDS = 8000;

/** A kernel that this server runs for the user. No action takes any other. */
export interface ITarget {
  name: string;
  session: Session.IModel;
  kernel: NonNullable<Session.IModel['kernel']>;
}

/** What the commands do to a kernel. None rejects: each tells the user what it did. */
export class Actions {
  constructor(options: Actions.IOptions) {
    this._options = options;
  }

  release({ name, kernel }: ITarget): Promise<void> {
    const { status, trans } = this._options;
    return this._tell(name, async revise => {
      const pools = this._inKernel(kernel, releaseCaches);
      const [reply, soon] = await Promise.all([
        status.perform(kernel.id, 'release'),
        unlessBusy(pools)
      ]);
      if (soon === 'busy') {
        // By then the bridge's call has ended too.
        const ended = { outcome: 'done' as const };
        const final = reply.outcome === 'waiting' ? ended : reply;
        revise(pools.then(late => releasedInWords(name, final, late, trans)));
      }
      return releasedInWords(name, reply, soon, trans);
    });
  }

  /** The bridge acts even while a cell runs, and the kernel then brings its variables. */
  retry({ name, kernel }: ITarget): Promise<void> {
    const { status, overview, trans } = this._options;
    const before = overview.snapshot?.kernels.find(
      ({ id }) => id === kernel.id
    )?.status;
    return this._tell(name, async () => {
      const [reply, soon] = await Promise.all([
        status.perform(kernel.id, 'retry'),
        unlessBusy(this._inKernel(kernel, retry))
      ]);
      return retriedInWords(name, reply, before, soon === 'busy', trans);
    });
  }

  clearCache({ name, kernel }: ITarget): Promise<void> {
    const { status, trans } = this._options;
    return this._tell(name, async () =>
      clearedInWords(
        name,
        await status.perform(kernel.id, 'clear-cache'),
        trans
      )
    );
  }

  /** Through Jupyter's own API, after a confirmation. */
  async shutDown({ name, session }: ITarget): Promise<void> {
    const { services, trans } = this._options;
    const { button } = await showDialog({
      title: trans.__('Shut down the kernel?'),
      body: trans.__(
        'The kernel of %1 gives back all its memory, and its variables are lost.',
        name
      ),
      buttons: [
        Dialog.cancelButton(),
        Dialog.warnButton({ label: trans.__('Shut Down') })
      ],
      defaultButton: 0
    });
    if (button.accept) {
      await this._tell(name, async () => {
        await services.sessions.shutdown(session.id);
        return trans.__('The kernel of %1 has been shut down.', name);
      });
    }
  }

  /** `null` for a kernel that is not Python. */
  private async _inKernel<T>(
    model: ITarget['kernel'],
    ask: (kernel: Kernel.IKernelConnection) => Promise<T>
  ): Promise<T | null> {
    const { kernels, kernelspecs } = this._options.services;
    if (!isPython(model, kernelspecs)) {
      return null;
    }
    const kernel = kernels.connectTo({ model, handleComms: false });
    return ask(kernel).finally(() => kernel.dispose());
  }

  /** One notification for each action. `revise` takes what to say once a busy kernel has done its part. */
  private _tell(
    name: string,
    work: (revise: (later: Promise<string>) => void) => Promise<string>
  ): Promise<void> {
    const { trans } = this._options;
    let id = Notification.emit(trans.__('Asking %1…', name), 'in-progress', {
      autoClose: false
    });
    const show = (message: string, type: 'info' | 'error'): void => {
      Notification.dismiss(id);
      id = Notification.emit(message, type, { autoClose: SHOWN_MILLISECONDS });
    };
    const report = (words: Promise<string>): Promise<void> =>
      words.then(
        message => show(message, 'info'),
        (error: unknown) => {
          const reason = error instanceof Error ? error.message : String(error);
          show(trans.__('That did not work for %1: %2', name, reason), 'error');
        }
      );
    const told: Promise<void> = report(
      work(
        later =>
          void Promise.allSettled([told, later]).then(() => report(later))
      )
    );
    return told;
  }

  private readonly _options: Actions.IOptions;
}

export namespace Actions {
  export interface IOptions {
    status: IBridgeStatus;
    overview: IOverview;
    services: ServiceManager.IManager;
    trans: TranslationBundle;
  }
}

function unlessBusy<T>(answer: Promise<T>): Promise<T | 'busy'> {
  return Promise.race([
    answer,
    new Promise<'busy'>(resolve =>
      setTimeout(resolve, PATIENCE_MILLISECONDS, 'busy')
    )
  ]);
}
