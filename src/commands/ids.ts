export namespace CommandIDs {
  export const showPanel = 'linalg-bridge:show-panel';
  export const openSettings = 'linalg-bridge:open-settings';
  /** Takes `{ mode }`. */
  export const setMode = 'linalg-bridge:set-mode';
  // These take `{ kernelId }`, or else act on the active notebook or console.
  export const release = 'linalg-bridge:release';
  export const retry = 'linalg-bridge:retry';
  export const clearCache = 'linalg-bridge:clear-cache';
  export const openHolder = 'linalg-bridge:open-holder';
  export const shutDown = 'linalg-bridge:shut-down';
  /** The explanation plugin's. It takes `{ text }`, and for a handle's error `{ kernelId, library, device }`. */
  export const explain = 'linalg-bridge:explain';
}
