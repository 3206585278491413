/** What `/proc` says of a process. Another user's command line and variables are never read. */
import { basename, dirname, isAbsolute } from 'node:path';

import { findCount, readText } from '../../system/files';

export interface IProcess {
  pid: number;
  parent: number;
  isOwn: boolean;
  /** Such as `python train.py`. It leaves out the arguments, which may hold secrets. */
  command: string;
  /** Set for a kernel, its forks and any wrapper that started it. */
  kernelId: string | null;
  /** The folder of that kernel's connection file. */
  runtimeDir: string | null;
  /** Empty for another user's process, like `variables`. */
  arguments: string[];
  /** Those that name its notebook and choose its GPUs, as they were at its start. */
  variables: Record<string, string>;
}

export interface IProcesses {
  get(pid: number): IProcess | null;
  usesDriver(pid: number): boolean | null;
}

const VARIABLES =
  /^(JPY_SESSION_NAME|JPY_PARENT_PID|CUDA_VISIBLE_DEVICES|CUDA_DEVICE_ORDER)=(.*)$/s;
const INTERPRETER = /^(python|pypy|node|julia|Rscript|bash|sh)[\d.]*$/;
const LONGEST_COMMAND = 60;

/** `null` when there is no such process. */
export function readProcess(pid: number, proc = '/proc'): IProcess | null {
  const status = readText(`${proc}/${pid}/status`);
  // A thread's id has a folder too.
  if (findCount(status, 'Tgid') !== pid) {
    return null;
  }
  const isOwn = findCount(status, 'Uid') === process.getuid?.();
  const words = (file: string): string[] =>
    isOwn ? readText(`${proc}/${pid}/${file}`).split('\0').filter(Boolean) : [];
  const args = words('cmdline');
  const variables = Object.fromEntries(
    words('environ').flatMap(entry => {
      const found = VARIABLES.exec(entry);
      return found ? [[found[1], found[2]] as const] : [];
    })
  );
  const name = /^Name:\s*(.*)$/m.exec(status)?.[1] ?? '';
  return {
    pid,
    parent: findCount(status, 'PPid') ?? 0,
    isOwn,
    command: (shortCommand(args) || name).slice(0, LONGEST_COMMAND),
    ...kernelIn(args, 'JPY_PARENT_PID' in variables),
    arguments: args,
    variables
  };
}

/** Whether it has the driver mapped, as every user of a GPU does. `null` when that is hidden. */
export function usesDriver(pid: number, proc = '/proc'): boolean | null {
  const maps = readText(`${proc}/${pid}/maps`);
  return maps ? /\/(libcuda\.so|libnvidia-|dev\/nvidia)/.test(maps) : null;
}

/** Its resident memory, less files and shared memory, which others count too. */
export function privateMemory(pid: number, proc = '/proc'): number | null {
  const status = readText(`${proc}/${pid}/status`);
  const kibibytes = findCount(status, 'RssAnon') ?? findCount(status, 'VmRSS');
  return kibibytes === null ? null : kibibytes * 1024;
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
    /(^|\/)ipykernel(_launcher)?(\.py)?$/.test(word)
  );
  const name = isIpykernel
    ? /(?:^|[/=])(?:kernel-)?([^/=]+)\.json$/
    : /(?:^|[/=])kernel-([^/=]+)\.json$/;
  const word =
    isIpykernel || isFromJupyter ? args.find(each => name.test(each)) : '';
  const file = word?.replace(/^-[^=/]*=/, '') ?? '';
  return {
    kernelId: name.exec(file)?.[1] ?? null,
    runtimeDir: isAbsolute(file) ? dirname(file) : null
  };
}
