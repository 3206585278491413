/**
 * All the Python that the browser has a kernel run. The requests are silent and
 * bind no name. Only validated modes and numbers are ever put in them.
 */
import type { Kernel, KernelSpec } from '@jupyterlab/services';
import * as z from 'zod';

import { FrameworkUsage } from '../../kernel-bridge/src/protocol/devices';
import { NotebookMode } from '../settings/values';
import { programForShell } from '../text/shell';

const IS_LOADED = "__import__('sys').modules.get('linalg_bridge')";
const IS_FOUND = "__import__('importlib.util').util.find_spec('linalg_bridge')";
/** Opening a notebook must not run a file of that name that lies beside it. */
const IS_SHADOWED =
  "__import__('importlib.machinery').machinery.PathFinder.find_spec('linalg_bridge', [''])";
const HAS_PACKAGE = `(${IS_LOADED} or not ${IS_SHADOWED} and ${IS_FOUND})`;
const PANEL = "__import__('linalg_bridge.magics').magics.for_panel()";
const EXPLAINER = "get_ipython().magics_manager.registry.get('ExplainMagics')";
const PYTHON = "__import__('sys').executable";
const AS_JSON = "__import__('IPython.display').display.JSON";
const ENVIRON = "__import__('os').environ";
const NO_PREALLOCATION =
  "{'XLA_PYTHON_CLIENT_PREALLOCATE': 'false', 'TF_FORCE_GPU_ALLOW_GROWTH': 'true'}";
/** The variables that the setting has set. The kernel keeps them, since pages come and go. */
const OWN_VARIABLES =
  "get_ipython().meta.setdefault('linalg_bridge_variables', {})";
const SET_VARIABLES = `[${OWN_VARIABLES}.update({name: ${ENVIRON}.setdefault(name, value)}) for name, value in ${NO_PREALLOCATION}.items() if name not in ${ENVIRON}]`;
const UNSET_VARIABLES = `[${ENVIRON}.pop(name) for name, value in get_ipython().meta.pop('linalg_bridge_variables', {}).items() if ${ENVIRON}.get(name) == value]`;

const Answer = z.union([
  z.object({ data: z.object({ 'application/json': z.unknown() }) }),
  z.object({ ename: z.string(), evalue: z.string() })
]);
const Configured = z.object({ mode: NotebookMode, time: z.number() });
const Needed = z.object({ needed: z.boolean() });
const Pools = z.object({
  before: z.array(FrameworkUsage),
  after: z.array(FrameworkUsage)
});
export type Pools = z.infer<typeof Pools>;
const Executable = z.object({ python: z.string() });

/** How far a notebook's kernel can route. `python` is its interpreter, quoted for a shell. */
export type Setup =
  /** The kernel has not answered yet, or there is none. */
  | { phase: 'waiting' }
  /** `mode` was in force at `time`, by the kernel's clock. */
  | { phase: 'ready'; mode: NotebookMode; time: number }
  | { phase: 'not-python' }
  | { phase: 'no-package'; python: string }
  /** As with an older release of the package. */
  | { phase: 'failed'; python: string; error: string };

interface IConfiguration {
  /** A kernel that has no mode yet always takes it. */
  mode: NotebookMode;
  cacheBudgetMiB: number;
  /** The kernel's own mode that it replaces too, if any. */
  replaces: NotebookMode | 'any' | null;
}

export function isPython(
  kernel: { name: string },
  specs: KernelSpec.IManager
): boolean {
  return (
    specs.specs?.kernelspecs[kernel.name]?.language.toLowerCase() === 'python'
  );
}

/**
 * With no configuration, it only asks. Waits behind any running cell, and rejects
 * if the kernel restarts or ends first.
 */
export async function configure(
  kernel: Kernel.IKernelConnection,
  configuration: IConfiguration | null
): Promise<Setup> {
  const request = configuration ? requestFor(configuration) : `${PANEL}.read()`;
  const answers = await evaluate(kernel, {
    executable: `${AS_JSON}({'python': ${PYTHON}})`,
    // An exception would replace the user's last one, which `%debug` reads.
    configured: `${AS_JSON}(${request} if ${HAS_PACKAGE} else {})`
  });
  const python = programForShell(
    Executable.safeParse(valueOf(answers.executable)).data?.python ?? 'python'
  );
  const answer = Answer.safeParse(answers.configured).data;
  if (answer && 'ename' in answer) {
    return {
      phase: 'failed',
      python,
      error: `${answer.ename}: ${answer.evalue}`
    };
  }
  const configured = Configured.safeParse(valueOf(answer)).data;
  return configured
    ? { phase: 'ready', ...configured }
    : { phase: 'no-package', python };
}

/**
 * Has PyTorch and CuPy give back what they keep unused. Waits behind any running
 * cell. The package of an earlier release does it, and says nothing.
 */
export async function releaseCaches(
  kernel: Kernel.IKernelConnection
): Promise<Pools | 'untold' | 'no-package'> {
  const answer = await withPackage(kernel, `${PANEL}.release_caches()`);
  return answer
    ? (Pools.safeParse(answer.value).data ?? 'untold')
    : 'no-package';
}

/** Only the kernel knows its present variables. Waits behind any running cell. */
export async function retry(kernel: Kernel.IKernelConnection): Promise<void> {
  await withPackage(kernel, "__import__('linalg_bridge').retry()");
}

/** Turned off, it removes only the variables that it has set. Never rejects. */
export async function preventPreallocation(
  kernel: Kernel.IKernelConnection,
  isOn: boolean
): Promise<void> {
  const variables = isOn ? SET_VARIABLES : UNSET_VARIABLES;
  await evaluate(kernel, { variables }).catch(() => null);
}

/**
 * False if the kernel explains its own failures, or has been told not to. Never rejects.
 *
 * @param areCardsOn Switches the kernel's own cards first.
 */
export async function needsBrowser(
  kernel: Kernel.IKernelConnection,
  areCardsOn?: boolean
): Promise<boolean> {
  try {
    if ((await kernel.info).language_info.name !== 'python') {
      return true;
    }
    const { answer } = await evaluate(kernel, {
      answer: `${AS_JSON}({'needed': not ${EXPLAINER} or ${EXPLAINER}.needs_browser(${literal(areCardsOn)})})`
    });
    return Needed.safeParse(valueOf(answer)).data?.needed ?? true;
  } catch {
    return false;
  }
}

function requestFor({
  mode,
  cacheBudgetMiB,
  replaces
}: IConfiguration): string {
  const offer = (offered: NotebookMode, insist: string): string =>
    `${PANEL}.configure('${NotebookMode.parse(offered)}', ${z.int().parse(cacheBudgetMiB)}, ${insist})`;
  return offer(
    mode,
    replaces === null || replaces === 'any'
      ? literal(replaces === 'any')
      : `${offer(replaces, 'False')}['mode'] == '${replaces}'`
  );
}

/** `null` from a kernel that lacks the package. Rejects with the kernel's error. */
async function withPackage(
  kernel: Kernel.IKernelConnection,
  expression: string
): Promise<{ value?: unknown } | null> {
  const answers = await evaluate(kernel, {
    answer: `${AS_JSON}({'value': ${expression}} if ${HAS_PACKAGE} else {})`
  });
  const answer = Answer.safeParse(answers.answer).data;
  if (answer && 'ename' in answer) {
    throw new Error(`${answer.ename}: ${answer.evalue}`);
  }
  const given = valueOf(answer);
  return given && typeof given === 'object' && 'value' in given ? given : null;
}

function literal(flag: boolean | undefined): string {
  return flag === undefined ? 'None' : flag ? 'True' : 'False';
}

function valueOf(answer: unknown): unknown {
  const parsed = Answer.safeParse(answer).data;
  return parsed && 'data' in parsed ? parsed.data['application/json'] : null;
}

async function evaluate(
  kernel: Kernel.IKernelConnection,
  expressions: Record<string, string>
): Promise<Record<string, unknown>> {
  for (;;) {
    const { content } = await kernel.requestExecute({
      code: '',
      silent: true,
      store_history: false,
      allow_stdin: false,
      stop_on_error: false,
      user_expressions: expressions
    }).done;
    // A failing cell aborts all that waits behind it.
    if (!content.status.startsWith('abort')) {
      return content.status === 'ok' ? (content.user_expressions ?? {}) : {};
    }
  }
}
