/** Whose a process or a file is, and keeping an object to this user. */
import { call, closing, fixedBuffer, must, textAt, written } from './api';

const THIS_PROCESS = -1n;
const TOKEN_QUERY = 8;
const TOKEN_USER = 1;
const FILE_OBJECT = 1;
const [OWNER, ACCESS_LIST] = [1, 4];
const WRITE_DAC = 0x40000;
const OPEN_EXISTING = 3;

let ownUser: string | undefined;
let descriptor: bigint | undefined;

/** The security id of this process's user. */
export function user(): string {
  return (ownUser ??= userOf(THIS_PROCESS));
}

export function userOf(process: bigint): string {
  const record = fixedBuffer(256);
  closing(
    written(cell => must('OpenProcessToken', process, TOKEN_QUERY, cell)),
    token =>
      must(
        'GetTokenInformation',
        token,
        TOKEN_USER,
        record,
        record.length,
        new Uint32Array(1)
      )
  );
  return spelled(record.readBigInt64LE());
}

/** `null` if it cannot be read. */
export function ownerOf(path: string): string | null {
  const owner = new BigInt64Array(1);
  const holder = written(cell =>
    call(
      'GetNamedSecurityInfoW',
      path,
      FILE_OBJECT,
      OWNER,
      owner,
      null,
      null,
      null,
      cell
    )
  );
  try {
    return owner[0] ? spelled(owner[0]) : null;
  } finally {
    call('LocalFree', holder);
  }
}

/** Does nothing if it is there, or cannot be made. */
export function makePrivateFolder(path: string): void {
  const attributes = BigInt64Array.of(24n, privateDescriptor(), 0n);
  call('CreateDirectoryW', path, attributes);
}

/** Node opens its pipes to every reader. This connects to the pipe once. */
export function makePipePrivate(path: string): void {
  closing(
    must('CreateFileW', path, WRITE_DAC, 0, null, OPEN_EXISTING, 0, 0),
    pipe =>
      must('SetKernelObjectSecurity', pipe, ACCESS_LIST, privateDescriptor())
  );
}

function privateDescriptor(): bigint {
  return (descriptor ??= written(cell =>
    must(
      'ConvertStringSecurityDescriptorToSecurityDescriptorW',
      `O:${user()}D:P(A;OICI;FA;;;${user()})`,
      1,
      cell,
      null
    )
  ));
}

function spelled(sid: bigint): string {
  const text = written(cell => must('ConvertSidToStringSidW', sid, cell));
  try {
    return textAt(text);
  } finally {
    call('LocalFree', text);
  }
}
