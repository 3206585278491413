/** What the programs need of an operating system. */
import type { Server, Socket } from 'node:net';

import type { Handle } from '../protocol/common';
import type { Device } from '../protocol/devices';
import type { DriverFacts, Facts } from '../protocol/facts';
import type { Installation } from '../protocol/installation';
import type { ICudaSet } from '../system/nvidia';

export interface ISystem {
  libraries: ILibraries;
  machine: IMachine;
  processes: IProcessFacts;
  privateFolder: {
    pathIn: (runtimeDir: string) => string;
    /** Creates it if needed. Throws unless it is this user's own. */
    open: (path: string) => IPrivateFolder;
  };
}

export interface ILibraryName {
  stem: string;
  /** The versions of its interface that will do. Unset is any. */
  majors?: number[];
}

/** What to do about a library on this system. */
export interface IAdvice {
  driver: string;
  openblas: string;
  /** `null` where SuiteSparse is not used. */
  suitesparse: string | null;
  /** For a SuiteSparse that is linked to a slow BLAS. */
  fastBlas: string;
}

export interface ILibraries {
  ADVICE: IAdvice;
  DRIVER_FILE: string;
  NVML_FILE: string;
  /** The variable that adds folders to the loader's search. */
  LOADER_VARIABLE: string;
  /** Where to look for it: under the prefixes, then where the system would. */
  libraryFolders: (name: ILibraryName, prefixes: string[]) => string[];
  findLibraryIn: (name: ILibraryName, folders: string[]) => string | null;
  findDriverLibrary: (file: string) => string | null;
  /** @param found The driver's file that the loader would take. */
  driverFacts: (found: string | null) => DriverFacts;
  /** Whether the driver's file is known to be too old for CUDA 13. */
  predatesCuda13: (driver: string) => boolean;
  /** Every set that has a cuBLAS: the most complete first, then in the order of the search. */
  findCudaSets: (installation: Installation) => ICudaSet[];
}

/** The processors' time so far, in any one unit. */
export interface ITicks {
  all: number;
  idle: number;
}

export interface IMachine {
  /** Memory that the system would give up is not counted as used. Never throws. */
  sampleHost: () => Device;
  cpuTicks: () => ITicks | null;
  /** How many cores' worth of time this process may use; infinity with no quota. */
  cpuQuota: () => number;
  /** By Linux's names. None where they are not known. */
  cpuFlags: () => string[];
  sharedMemory: () => Facts;
  /** A text for each GPU that tells it from any other. None where they are not known. */
  gpuDescriptions: (driver?: string) => string[];
  /** The user's own. */
  cacheFolder: () => string;
}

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

export interface IProcessSource {
  /** By id, a stamp that changes when a new process takes that id, if the system has one. */
  listProcesses: () => Map<number, string>;
  /** `null` when there is no such process. */
  readProcess: (pid: number) => IProcess | null;
  /** Whether it has NVIDIA's driver mapped. `null` when that is not known. */
  usesDriver: (pid: number) => boolean | null;
}

export interface IProcessFacts extends IProcessSource {
  /** Variables for a worker. */
  ALLOCATOR_TUNING: Record<string, string>;
  /** Its resident memory, less what others count too, as far as the system tells them apart. */
  privateMemory: (pid: number) => number | null;
  /** By a signal. A debugger's stop does not count. */
  isStopped: (pid: number | undefined) => boolean;
  /** Changes whenever it maps or first touches memory. */
  footprint: (pid: number) => string;
  /** How long it has been ready to run and had no core. */
  secondsKeptWaiting: (pid: number | undefined) => number;
  /** How many processes the system has killed for memory so far. */
  countMemoryKills: () => number;
  /** The bytes that its own limits leave a process, by default this one. */
  addressSpaceLeft: (pid?: number) => number;
  /** If memory runs out, the system should end a worker, and not the kernel. */
  offerToMemoryKiller: () => void;
  /** The name of the crash that an exit code stands for, if it does. */
  crashOf: (code: number | null) => string | null;
}

export interface IPrivateFolder {
  /** Valid until `close`. */
  pathOf(name: string): string;
  /** The name shows in the folder only once it can be connected to. */
  listen(server: Server, name: string, accept: (socket: Socket) => void): void;
  connect(name: string): Socket;
  /** The code of the error with which `connect` meets a listener that was killed. */
  readonly goneCode: string;
  close(): void;
}

export interface IMapping {
  address: bigint;
  size: number;
}

/** For the processes that may load native code. */
export interface INative {
  /**
   * A reader of the memory through which a kernel's arrays travel. Its mapping is valid
   * until this turn of the event loop ends, or it is called again with `mayHaveGrown`.
   */
  followMemory: (handle: Handle) => (mayHaveGrown: boolean) => IMapping;
  /** All of a memory file, for as long as this process lasts. */
  mapFile: (handle: Handle) => IMapping;
  /** Give the system the pages that `free` has kept. */
  trimHeap: () => void;
  /** A worker in the middle of a solve would not notice that its bridge is gone. */
  dieWithParent: () => void;
  /** See that this process ends by then or with its parent, even if it is stuck in native code. */
  endAfter: (seconds: number) => void;
}
