/** Choosing the fixes that suit a failure. */
import type { Fix } from '../../protocol/explanation';
import type { Facts } from '../../protocol/facts';
import type { IFixTemplate, IFailure, FixSource } from './cause';
import { installerOf } from './installs/installation';

const MOST_FIXES = 3;

export function fixesFor(sources: FixSource[], failure: IFailure): Fix[] {
  const { facts } = failure;
  const fixes = sources.flatMap(each =>
    typeof each === 'function'
      ? each(failure)
      : typeof each === 'string'
        ? { title: each }
        : each
  );
  return [...new Set(fixes)]
    .filter(each => suits(each, failure))
    .slice(0, MOST_FIXES)
    .map(
      ({
        title,
        code,
        command,
        onWindows,
        link,
        rerun,
        needsRestart,
        titleSaysRestart
      }) => ({
        title,
        ...(code && { code }),
        ...(command && {
          command:
            platformOf(failure) === 'win32'
              ? forWindows(onWindows ?? forInstaller(command, facts))
              : forInstaller(command, facts)
        }),
        ...(link && { link }),
        ...(rerun && { rerun }),
        needsRestart: needsRestart ?? false,
        ...(titleSaysRestart && { titleSaysRestart })
      })
    );
}

function suits(fix: IFixTemplate, failure: IFailure): boolean {
  const { library, facts } = failure;
  return (
    (!fix.rerun || facts.canRerun === true) &&
    (fix.libraries?.some(name => name === library) ?? true) &&
    (fix.platforms?.includes(platformOf(failure)) ?? true) &&
    (fix.about?.test(failure.message) ?? true) &&
    (fix.raisedIn?.test(failure.trail) ?? true) &&
    (fix.when?.(failure) ?? true)
  );
}

export function platformOf({ facts, message }: IFailure): string {
  if (facts.platform) {
    return facts.platform;
  }
  if (
    /\.dll\b|winerror|shared file mapping|windows fatal|\b[a-z]:\\/.test(
      message
    )
  ) {
    return 'win32';
  }
  return /\.dylib\b|darwin|libc\+\+abi|mach-o/.test(message)
    ? 'darwin'
    : 'linux';
}

/** Windows PowerShell has no `&&`, and `cmd` no `;`. Both take a command on each line. */
function forWindows(command: string): string {
  return command.replaceAll(' && ', '\n').replace(/^sudo /gm, '');
}

function forInstaller(
  command: NonNullable<IFixTemplate['command']>,
  facts: Facts
): string {
  if (typeof command === 'string') {
    return command;
  }
  const installer =
    installerOf(
      facts.packages?.filter(({ name }) => name === command.of) ?? []
    ) ?? (facts.isConda ? 'conda' : 'pip');
  return installer === 'uv'
    ? command.pip.replace(/^pip /, 'uv pip ')
    : command[installer];
}
