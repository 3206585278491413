import type { Call } from '../../messages/kernel';
import { definitionOf } from '../../operations';
import { cpuQuota } from '../../platform/machine';
import { ForcedMethod, type Placement } from '../../protocol/placement';

let quota: number | undefined;

function methodSetting(): string {
  return process.env.LINALG_BRIDGE_METHOD?.trim().toLowerCase() ?? '';
}

export function forcedMethod(): ForcedMethod | undefined {
  return ForcedMethod.options.find(each => each === methodSetting());
}

/** For the report, if the setting names no method. */
export function ignoredMethod(): string[] {
  return methodSetting() && !forcedMethod()
    ? ['`LINALG_BRIDGE_METHOD` is ignored: it takes `direct` or `multigrid`.']
    : [];
}

export function placementOf({
  type,
  threads,
  device,
  mode,
  always,
  isRepeat,
  operation
}: Call): Placement {
  quota ??= cpuQuota();
  const isCapped =
    !definitionOf(operation.kind).traits.keepsRounding &&
    quota < (threads ?? Infinity);
  return {
    threads: isCapped ? quota : threads,
    device,
    isAuto: mode === 'auto',
    mayDecline: mode === 'auto' && !always,
    isRepeat,
    method: forcedMethod(),
    isScreening: type === 'screen'
  };
}
