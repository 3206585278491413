import type { TranslationBundle } from '@jupyterlab/translation';

import { canRoute, chainOf } from '../overview/chain';
import { memoryOf, percentUsed, thresholdOf } from '../overview/memory';
import type { IOverview } from '../overview/tokens';
import { formatMoment } from '../text/format';
import {
  formatDevice,
  formatFacts,
  formatMemory,
  formatMode
} from '../text/words';

/** The active notebook's mode, and the fullest GPU that it sees, or else the host. */
export function summarize(
  { connection, snapshot, active, settings }: IOverview,
  trans: TranslationBundle
): { text: string; isWarning: boolean } {
  if (connection.phase === 'silent') {
    const since = formatMoment(connection.since);
    return {
      text: trans.__('No device data since %1', since),
      isWarning: true
    };
  }
  if (!snapshot) {
    const isEarly = connection.phase === 'connecting';
    return {
      text: isEarly ? trans.__('Connecting…') : trans.__('No device data'),
      isWarning: !isEarly
    };
  }
  const visible = active?.holding?.visibleDevices;
  const readings = snapshot.devices
    .filter(
      ({ kind, id, instances = [] }) =>
        kind === 'cpu' ||
        !visible ||
        [{ id }, ...instances].some(each => visible.includes(each.id))
    )
    .map(device => {
      const memory = memoryOf(device, snapshot.devices);
      const percent = percentUsed(memory) ?? -1;
      return {
        device,
        memory,
        percent,
        isHigh: percent > thresholdOf(device, settings)
      };
    })
    .sort((a, b) => b.percent - a.percent);
  const shown =
    readings.find(({ device, isHigh }) => isHigh && device.kind === 'gpu') ??
    readings.find(({ isHigh }) => isHigh) ??
    readings.find(
      ({ device, percent }) => device.kind === 'gpu' && percent >= 0
    ) ??
    readings.at(0);

  const chain = active && chainOf(active, snapshot, trans);
  const mode =
    active && canRoute(active) && active.modeTime !== null && active.mode;
  const fallback = chain?.isDegraded ? chain : null;
  return {
    text: formatFacts([
      // A cell's own mode may have fallen back, and must not pass for the kernel's.
      mode && mode !== fallback?.mode && formatMode(mode, trans),
      mode &&
        fallback &&
        trans.__(
          '%1 → %2',
          formatMode(fallback.mode, trans),
          formatMode(fallback.active, trans)
        ),
      shown &&
        trans.__(
          '%1: %2',
          formatDevice(shown.device, trans),
          formatMemory(shown.memory, trans)
        )
    ]),
    isWarning: Boolean(chain?.isDegraded || shown?.isHigh)
  };
}
