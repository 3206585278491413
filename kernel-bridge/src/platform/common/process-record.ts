/** What a process's arguments and variables say of it. */
import { basename, dirname, isAbsolute } from 'node:path';

import type { IProcess } from '../interface';

const VARIABLES =
  /^(JPY_SESSION_NAME|JPY_PARENT_PID|CUDA_VISIBLE_DEVICES|CUDA_DEVICE_ORDER)=(.*)$/s;
const INTERPRETER =
  /^(python|pypy|node|julia|Rscript|bash|sh)[\d.]*(w?\.exe)?$/;
const LONGEST_COMMAND = 60;

export function describeProcess({
  name,
  args,
  environment,
  ...rest
}: Pick<IProcess, 'pid' | 'parent' | 'isOwn'> & {
  /** What anyone may see of it. */
  name: string;
  args: string[];
  /** As `NAME=value`. */
  environment: string[];
}): IProcess {
  const variables = Object.fromEntries(
    environment.flatMap(entry => {
      const found = VARIABLES.exec(entry);
      return found ? [[found[1], found[2]] as const] : [];
    })
  );
  return {
    ...rest,
    command: (shortCommand(args) || name).slice(0, LONGEST_COMMAND),
    ...kernelIn(args, 'JPY_PARENT_PID' in variables),
    arguments: args,
    variables
  };
}

function shortCommand([first = '', ...rest]: string[]): string {
  // A program that sets its own title puts all its arguments in the first.
  const program = basename(first.split(/\s-/)[0]).split(/\s/)[0];
  if (!INTERPRETER.test(program)) {
    return program;
  }
  const at = rest.findIndex(word => !/^-[uOBEIsS]+$|^--[\w-]+(=|$)/.test(word));
  const [word, next] = at < 0 ? [] : rest.slice(at);
  if (word === '-m' && next) {
    return `${program} -m ${next}`;
  }
  return word && !word.startsWith('-')
    ? `${program} ${basename(word)}`
    : program;
}

/** A kernel is told its connection file, which Jupyter names after its id. */
function kernelIn(
  args: string[],
  isFromJupyter: boolean
): Pick<IProcess, 'kernelId' | 'runtimeDir'> {
  const isIpykernel = args.some(word =>
    /(^|[\\/])ipykernel(_launcher)?(\.py)?$/.test(word)
  );
  const name = isIpykernel
    ? /(?:^|[\\/=])(?:kernel-)?([^\\/=]+)\.json$/
    : /(?:^|[\\/=])kernel-([^\\/=]+)\.json$/;
  const word =
    isIpykernel || isFromJupyter ? args.find(each => name.test(each)) : '';
  const file = word?.replace(/^-[^=\\/]*=/, '') ?? '';
  return {
    kernelId: name.exec(file)?.[1] ?? null,
    runtimeDir: isAbsolute(file) ? dirname(file) : null
  };
}
