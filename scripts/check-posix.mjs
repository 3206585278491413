/** Run the routing, process and server tests on the plain POSIX platform. Arguments go to pytest. */
import './setup.mjs';
import { run } from './project.mjs';

const TESTS = [
  'client/test_lane.py',
  'client/test_plain_posix.py',
  'client/test_processes.py',
  'client/test_reuse.py',
  'failures/test_native_stderr.py',
  'interception/test_route.py',
  'libraries/test_fidelity.py',
  'server/test_server_deaths.py',
  'server/test_server_monitor.py',
  'server/test_server_routes.py',
  'server/test_server_sessions.py'
];

await run(
  'pytest',
  [
    ...['-n2', '--dist=loadfile'],
    ...TESTS.map(each => `kernel-bridge/python/tests/${each}`),
    ...process.argv.slice(2)
  ],
  { LINALG_BRIDGE_PLATFORM: 'posix' }
);
