/**
 * Answers the inquiry on the first line of its input. Before that it may print
 * wants, and read what the kernel supplies. With `--triggers` or `--rewrites`, prints a filter for the kernel.
 */
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';

import { REWRITE_SIGNS } from '../failures/calls/rewrites';
import { TRIGGERS } from '../failures/catalogue';
import { answer } from '../failures/evidence/answer';
import { Inquiry, Supply } from '../protocol/inquiry';
import { exitAfterChildren } from '../system/children';
import { writeMessage } from '../system/json-lines';

async function main(): Promise<object> {
  const { values } = parseArgs({
    options: { triggers: { type: 'boolean' }, rewrites: { type: 'boolean' } }
  });
  if (values.triggers) {
    return TRIGGERS;
  }
  if (values.rewrites) {
    return REWRITE_SIGNS;
  }
  const lines = createInterface(process.stdin)[Symbol.asyncIterator]();
  const read = async (): Promise<unknown> =>
    JSON.parse(String((await lines.next()).value));
  const programs = {
    examiner: join(__dirname, 'examiner.cjs'),
    listGpus: join(__dirname, 'list-gpus.cjs')
  };
  return answer(Inquiry.parse(await read()), programs, async want => {
    writeMessage(process.stdout, want);
    return Supply.parse(await read());
  });
}

// An interrupted kernel ends us so, and a running trial must end too.
const exit = exitAfterChildren();
process.on('SIGTERM', () => exit(1)).on('SIGINT', () => exit(1));

/** Text that was cut through an emoji could not be sent on as UTF-8. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === 'string' ? Buffer.from(value).toString() : value;
}

void main().then(result => console.log(JSON.stringify(result, wellFormed)));
