/** Examines the matrix on its standard input. Its argument is the `Handle` of the numbers, as JSON. */
import { json } from 'node:stream/consumers';

import { examine } from '../failures/matrix/examine';
import { dieWithParent, mapFile, viewsIn } from '../platform/native';
import { Handle } from '../protocol/common';
import { Subject } from '../protocol/diagnosis';
import { writeMessage } from '../system/json-lines';

dieWithParent();
void json(process.stdin).then(subject =>
  examine(
    Subject.parse(subject),
    viewsIn(mapFile(Handle.parse(JSON.parse(process.argv[2])))),
    progress => writeMessage(process.stdout, progress)
  )
);
