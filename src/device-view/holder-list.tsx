import type { TranslationBundle } from '@jupyterlab/translation';
import * as React from 'react';

import {
  type Device,
  type FrameworkUsage,
  type Holding,
  HOST_ID
} from '../../kernel-bridge/src/protocol/devices';
import { heldOn } from '../../kernel-bridge/src/protocol/devices-output';
import type { IHolder } from '../overview/holders';
import { Detail, Fold } from '../parts/blocks';
import { ShortList } from '../parts/short-list';
import { formatBytes } from '../text/format';
import {
  formatDevice,
  formatFacts,
  formatHolder,
  formatLibrary,
  formatSize
} from '../text/words';

/** An idle driver keeps less than this for itself: a fixed size, or a share of a large GPU. */
const MOST_RESERVED = { bytes: 2 ** 30, share: 0.02 };

interface IProps {
  holders: IHolder[];
  devices: Device[];
  /** Its notebook is always shown. */
  activeKernel?: string | null;
  actionsFor?: (holder: IHolder) => React.ReactNode;
  trans: TranslationBundle;
}

export function HolderList(props: IProps): React.ReactElement {
  const { holders, devices, activeKernel, trans } = props;
  return (
    <>
      {holders.length === 0 && (
        <Detail
          text={trans.__(
            'No kernel is seen on this machine, and no process on a GPU.'
          )}
        />
      )}
      <ShortList
        className="jp-LinalgBridge-holders"
        pinnedKey={activeKernel}
        trans={trans}
      >
        {holders.map(holder => (
          <HolderItem key={holder.key} holder={holder} {...props} />
        ))}
      </ShortList>
      <Detail text={whyUnnamed(holders, devices, trans)} />
    </>
  );
}

function HolderItem(props: IProps & { holder: IHolder }): React.ReactElement {
  const { holder, devices, activeKernel, actionsFor, trans } = props;
  const name = formatHolder(holder, trans);
  return (
    <li
      aria-label={name}
      aria-current={holder.key === activeKernel || undefined}
    >
      <Fold
        beside={
          <div className="jp-LinalgBridge-actions">{actionsFor?.(holder)}</div>
        }
        heading={
          <>
            <span
              className="jp-LinalgBridge-swatch"
              data-color={holder.color}
            />
            <span
              className="jp-LinalgBridge-name"
              title={holder.session?.path ?? name}
            >
              {name}
            </span>
          </>
        }
        always={
          <>
            <Sizes
              devices={devices}
              sizeOn={id => heldOn(holder, id)}
              trans={trans}
            />
            {holder.frameworks.map(framework => (
              <p
                key={framework.name}
                className="jp-LinalgBridge-detail"
                title={trans.__('As of the last cell')}
              >
                {describePool(framework, trans)}
              </p>
            ))}
          </>
        }
      >
        <ul className="jp-LinalgBridge-processes">
          {holder.processes.map(process => (
            <li key={process.pid}>
              {formatFacts([
                roleOf(process, trans),
                trans.__('PID %1', process.pid)
              ])}
              <Sizes
                devices={devices}
                sizeOn={id => process.memory[id]}
                trans={trans}
              />
            </li>
          ))}
        </ul>
        {holder.kernel && !holder.session && (
          <Detail
            text={trans.__('No notebook of this server runs this kernel.')}
          />
        )}
      </Fold>
    </li>
  );
}

function Sizes(props: {
  devices: Device[];
  sizeOn: (deviceId: string) => number | null | undefined;
  trans: TranslationBundle;
}): React.ReactElement {
  const { devices, sizeOn, trans } = props;
  return (
    <p className="jp-LinalgBridge-sizes">
      {devices
        .filter(({ id }) => sizeOn(id) !== undefined)
        .map(device => (
          <span key={device.id} data-kind={device.kind}>
            {trans.__(
              '%1: %2',
              formatDevice(device, trans),
              formatSize(sizeOn(device.id), trans)
            )}{' '}
          </span>
        ))}
    </p>
  );
}

function roleOf(
  { role, command }: Holding['processes'][number],
  trans: TranslationBundle
): string | null {
  return {
    kernel: trans.__('Kernel'),
    bridge: trans.__('Bridge'),
    worker: trans.__('Bridge worker'),
    other: command
  }[role];
}

function describePool(
  { name, reserved, used }: FrameworkUsage,
  trans: TranslationBundle
): string {
  const library = formatLibrary(name, trans);
  return reserved === null
    ? trans.__('%1: %2 used, reserve unknown', library, formatSize(used, trans))
    : trans.__(
        '%1: %2 used of %3 reserved',
        library,
        formatSize(used, trans),
        formatBytes(reserved)
      );
}

function whyUnnamed(
  holders: IHolder[],
  devices: Device[],
  trans: TranslationBundle
): string | null {
  const gpus = devices.filter(({ id }) => id !== HOST_ID);
  if (holders.some(({ kind }) => kind === 'unknown')) {
    return trans.__(
      "Some of the driver's process ids match no process here, as in containers and WSL. They may be your notebooks. A container that shares the host's process ids can match them."
    );
  }
  if (
    gpus.some(
      ({ memory, processes }) =>
        processes.length === 0 &&
        (memory.used ?? 0) >
          Math.max(
            MOST_RESERVED.bytes,
            MOST_RESERVED.share * (memory.total ?? 0)
          )
    )
  ) {
    return trans.__(
      'The driver names no process for some of the memory in use, as in containers and WSL, and on Windows (WDDM).'
    );
  }
  return gpus.some(({ processes }) =>
    processes.some(({ memory }) => memory === null)
  )
    ? trans.__(
        'The driver does not say how much each process holds, as on Windows (WDDM) and in WSL.'
      )
    : null;
}
