import { Signal } from '@lumino/signaling';

import { Overview } from '../src/overview/model';
import { SettingValues } from '../src/settings/values';

/** An overview of a server and a notebook that the test controls. `link: null` has no notebook. */
export function createOverview(
  snapshot,
  { link = {}, settings = {}, sessions = [] } = {}
) {
  const status = {
    state: { phase: 'live', snapshot },
    changed: new Signal({}),
    watchers: 0,
    watch() {
      this.watchers++;
      return { dispose: () => this.watchers-- };
    }
  };
  const mode = link?.mode ?? 'off';
  const active = link && {
    name: 'a.ipynb',
    sessionId: 's',
    kernelId: 'a',
    preferred: mode,
    chosen: null,
    setup: { phase: 'ready', mode, time: 500 },
    ...link
  };
  const overview = new Overview({
    status,
    settings: {
      values: SettingValues.parse(settings),
      changed: new Signal({})
    },
    links: { active, all: active ? [active] : [], changed: new Signal({}) },
    sessions: {
      running: () => sessions,
      runningChanged: new Signal({}),
      refreshRunning: async () => undefined
    }
  });
  const setState = state => {
    status.state = state;
    status.changed.emit();
  };
  return {
    overview,
    status,
    setState,
    publish: next => setState({ phase: 'live', snapshot: next })
  };
}
