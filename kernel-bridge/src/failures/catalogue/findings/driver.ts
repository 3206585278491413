/** What the facts say of NVIDIA's driver. */
import type { CauseId } from '../../../protocol/causes';
import type { DriverFacts, Facts } from '../../../protocol/facts';
import type { Evidence, IFailure, IFinding } from '../cause';
import { code, listed, plain } from '../prose';

const CAUSE_OF_STATE: Record<DriverFacts['state'], CauseId | undefined> = {
  present: undefined,
  absent: 'driver-missing',
  'not-passed': 'driver-missing',
  stub: 'driver-stub',
  mismatched: 'driver-library-mismatch'
};

/** A driver that does not work accounts for any failure to reach a GPU. */
export function examineDriver({
  facts: { driver, platform }
}: IFailure): IFinding {
  if (!driver) {
    return {};
  }
  const cause = CAUSE_OF_STATE[driver.state];
  return {
    evidence: [{ text: stateOf(driver, platform) }],
    ...(cause && { cause, confidence: 'confirmed' })
  };
}

function stateOf(
  { state, library, libraryVersion, moduleVersion, hasHardware }: DriverFacts,
  platform?: string
): string {
  const path = code(
    library ?? (platform === 'win32' ? 'nvcuda.dll' : 'libcuda.so.1')
  );
  const version = (text: string | null) =>
    text ? `version ${plain(text)}` : 'of an unknown version';
  switch (state) {
    case 'absent':
      return hasHardware === null
        ? `The loader finds no ${path}.`
        : `The loader finds no ${path}, and the PCI bus has ${hasHardware ? 'an' : 'no'} NVIDIA GPU.`;
    case 'not-passed':
      return "The host runs NVIDIA's driver, but this container was not given it.";
    case 'stub':
      return `The loader takes ${path}, which is a stub.`;
    case 'mismatched':
      return `${path} is ${version(libraryVersion)}, but the running kernel module is ${version(moduleVersion)}.`;
    case 'present':
      return `The driver is ${version(libraryVersion ?? moduleVersion)}, at ${path}.`;
  }
}

/** The settings of these variables, where they are set. */
export function settingsOf(
  { variables = {} }: Facts,
  ...names: string[]
): Evidence {
  return names
    .filter(name => Object.hasOwn(variables, name))
    .map(name => ({ text: `\`${name}\` is ${code(variables[name])}.` }));
}

export function gpusSeen({ gpus = [] }: Facts): Evidence {
  const names = [...new Set(gpus.map(({ name }) => plain(name)))];
  const count = gpus.length === 1 ? '1 GPU' : `${gpus.length} GPUs`;
  return gpus.length > 0
    ? [{ text: `The driver lists ${count}: ${listed(names)}.` }]
    : [];
}
