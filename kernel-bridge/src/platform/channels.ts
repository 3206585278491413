/** Where bridges and monitors meet. */
export { newSocketName, SocketFolder } from './common/socket-folder';
