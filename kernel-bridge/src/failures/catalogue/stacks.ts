/** Reading where a kernel died from its cell's record, and what Python's `faulthandler` wrote. */
import type { Death, RunningCell } from '../../protocol/death';
import type { DeathFacts } from '../../protocol/facts';
import { textAt, typedLine } from './typed-line';

const FRAME = /^ {2}File "(.{1,1000})", line (\d+) in (.+)$/;
const CELL_FILE = /ipykernel_\d+[\\/]\d+\.py$|^<ipython-input-/;
/** What `%%time`, `%%timeit` and `%%prun` call every body. */
const BODY_FILE = /^<(?:timed exec|timed eval|magic-timeit|string)>$/;
const CELL_MAGIC = 'get_ipython().run_cell_magic(';
const IMPORT = /^\s*(?:from|import)\s+([\p{L}_][\p{L}\d_.]*)/u;

/** How `faulthandler` begins, by signal. */
const FAULTS = {
  SIGILL: /^Fatal Python error: Illegal instruction/,
  SIGABRT: /^Fatal Python error: Aborted/,
  SIGBUS: /^Fatal Python error: Bus error/,
  SIGFPE: /^Fatal Python error: Floating.point exception/
};

const WINDOWS_REPORT = 'Windows fatal exception';
/** The endings that follow such a report. The others pass `faulthandler` by. */
const FATAL_STATUSES = [
  'STATUS_ACCESS_VIOLATION',
  'STATUS_BREAKPOINT',
  'STATUS_HEAP_CORRUPTION',
  'STATUS_ILLEGAL_INSTRUCTION',
  'STATUS_IN_PAGE_ERROR',
  'STATUS_INTEGER_DIVIDE_BY_ZERO',
  'STATUS_STACK_OVERFLOW'
];
/** With which Windows' C runtime ends a process for any signal. */
const RAISED_STATUS = 3;

type Line = DeathFacts['line'];

interface IFrame {
  file: string;
  line: number;
  name: string;
}

export function deathFacts(death: Death): DeathFacts {
  const { wasOutOfMemory, isFinal, cell } = death;
  const stacks = lastReport(death);
  const signal = firstSignal({ ...death, stacks });
  const threads = stacks.split(/\n\n/).map(text => ({
    isCurrent: /^(?:Current thread|Stack \()/m.test(text),
    frames: framesOf(text)
  }));
  const running = threads
    .filter(({ frames }) => frames.some(isInCell))
    .at(-1)?.frames;
  // A thread that native code started has no frames of its own.
  const frames =
    threads.find(each => each.isCurrent && each.frames.length)?.frames ??
    running ??
    [];
  const line = cell && (lineOf(running ?? [], cell) ?? statementOf(cell));
  const innermost = frames.find(frame => !isImportMachinery(frame));
  return {
    signal,
    exitCode: signal ? null : death.exitCode,
    wasOutOfMemory,
    isFinal,
    line,
    frame:
      innermost && !isInCell(innermost) && !BODY_FILE.test(innermost.file)
        ? `File "${innermost.file}", line ${innermost.line}, in ${innermost.name}`
        : null,
    importing: importedBy(frames, line?.source ?? '')
  };
}

/** `faulthandler` may itself crash, as it reads the frames of a thread that is still running. */
function firstSignal({ signal, exitCode, stacks }: Death): string | null {
  const fault = Object.entries(FAULTS).find(([, start]) => start.test(stacks));
  const hidesIt = signal === 'SIGSEGV' || exitCode === RAISED_STATUS;
  return hidesIt && fault ? fault[0] : signal;
}

/** On Windows, `faulthandler` also reports the exceptions that the process went on to survive. */
function lastReport({ signal, exitCode, stacks }: Death): string {
  if (!stacks.includes(WINDOWS_REPORT)) {
    return stacks;
  }
  const last =
    stacks.split(/^(?=Windows fatal exception|Fatal Python error)/m).at(-1) ??
    '';
  const isFatal = last.startsWith(WINDOWS_REPORT)
    ? FATAL_STATUSES.includes(signal ?? '')
    : signal !== null || exitCode === RAISED_STATUS;
  return isFatal ? last : '';
}

/** `faulthandler` writes only ASCII. */
function asReported(file: string): string {
  return file.replace(/[^ -~]/gu, letter => {
    const digits = (letter.codePointAt(0) ?? 0).toString(16);
    const [mark, width] =
      digits.length > 4 ? ['U', 8] : digits.length > 2 ? ['u', 4] : ['x', 2];
    return `\\${mark}${digits.padStart(width, '0')}`;
  });
}

/** The innermost first. */
function framesOf(text: string): IFrame[] {
  return text.split('\n').flatMap(line => {
    const match = FRAME.exec(line);
    return match ? { file: match[1], line: +match[2], name: match[3] } : [];
  });
}

function isInCell({ file }: IFrame): boolean {
  return CELL_FILE.test(file);
}

function isImportMachinery({ file }: IFrame): boolean {
  return file.startsWith('<frozen importlib');
}

/** From the outermost frame, through each cell magic into its body. */
function lineOf(frames: IFrame[], { source, pieces = [] }: RunningCell): Line {
  let depth = 0;
  let isInMagic = false;
  for (const frame of [...frames].reverse()) {
    if (frame.name === 'run_cell_magic') {
      depth++;
      isInMagic = true;
    }
    const named = pieces.find(
      ({ file }) => file && [file, asReported(file)].includes(frame.file)
    );
    if (!named && !(isInMagic && BODY_FILE.test(frame.file))) {
      continue;
    }
    isInMagic = false;
    // `%%timeit` numbers its set-up and its body alike.
    const [piece, rival] = named
      ? [named]
      : pieces.filter(
          each =>
            !each.file &&
            each.depth === depth &&
            textAt(each.python, frame.line)
        );
    if (!piece || rival) {
      return null;
    }
    // Functions from earlier cells bear a body's name too.
    const line = (
      named ? frames.filter(({ file }) => file === frame.file) : [frame]
    )
      .map(each => typedLine(source, piece.python, each.line))
      .find(Boolean);
    if (line || !textAt(piece.python, frame.line).startsWith(CELL_MAGIC)) {
      return line ?? null;
    }
  }
  return null;
}

/** Known however the process ended, even with no stacks. */
function statementOf({ source, pieces = [], statement }: RunningCell): Line {
  if (!statement) {
    return null;
  }
  const [index, first, last] = statement;
  const line = typedLine(source, pieces.at(index)?.python ?? '', first);
  return line && { ...line, isStart: last > first };
}

function importedBy(frames: IFrame[], source: string): string | null {
  if (!frames.some(isImportMachinery)) {
    return null;
  }
  const loading = frames.find(
    frame => frame.name === '<module>' && !frame.file.startsWith('<')
  );
  if (!loading || isInCell(loading)) {
    return IMPORT.exec(source)?.[1] ?? null;
  }
  const steps = loading.file
    .replace(/(?:[\\/]__init__)?\.py$/, '')
    .split(/[\\/]/);
  const packages = steps.map(step => /-packages$/.test(step)).lastIndexOf(true);
  return steps.slice(packages < 0 ? -1 : packages + 1).join('.');
}
