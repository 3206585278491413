/** What a kernel is called. The browser and the programs both name it by this rule. */
import * as z from 'zod';

import { Count } from './common';

/** A notebook or a console on a kernel, as Jupyter's sessions route gives it. */
export const KernelSession = z.object({
  type: z.string().nullish(),
  /** From the server's root. */
  path: z.string().nullish(),
  name: z.string().nullish(),
  kernel: z.object({ id: z.string() }).nullable()
});
export type KernelSession = z.infer<typeof KernelSession>;

/** What a server leaves in the runtime folder whenever its sessions change. */
export const ServerNote = z.object({
  pid: Count,
  sessions: z.array(KernelSession)
});
export type ServerNote = z.infer<typeof ServerNote>;

/** The session that gives a kernel its name: its first notebook, or else its first console. */
export function sessionOf<Session extends KernelSession>(
  kernelId: unknown,
  sessions: Session[]
): Session | null {
  const own = sessions.filter(({ kernel }) => kernel?.id === kernelId);
  return own.find(({ type }) => type === 'notebook') ?? own.at(0) ?? null;
}

/** By kernel id: the file's name, with as many of its folders as tell it from the others. */
export function kernelNames(sessions: KernelSession[]): Map<string, string> {
  const ids = new Set(sessions.flatMap(({ kernel }) => kernel?.id ?? []));
  const paths = [...ids].flatMap(id => {
    const { type, path, name } = sessionOf(id, sessions) ?? {};
    const whole = type === 'notebook' ? path : name;
    return whole ? [{ id, steps: whole.split('/') }] : [];
  });
  return new Map(
    paths.map(({ id, steps }) => {
      let rivals = paths.filter(each => each.id !== id);
      for (let count = 1; count <= steps.length + 1; count++) {
        rivals = rivals.filter(
          each => each.steps.at(-count) === steps.at(-count)
        );
        if (rivals.length === 0) {
          return [id, steps.slice(-count).join('/')];
        }
      }
      return [id, withKernelId(steps.join('/'), id)];
    })
  );
}

/** For a name that another kernel has too. */
export function withKernelId(name: string, kernelId: string): string {
  return `${name} (${kernelId.slice(0, 8)})`;
}
