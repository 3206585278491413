/** What the kernel must know before any bridge runs. The build saves it beside the programs. */
import { MANIFESTS } from '../backends/manifests';
import { definitionOf, Kind } from '../operations';
import { LEASE_SECONDS, MARGIN, REFERENCES, RISK } from '../protocol/cost';

export const POLICY = {
  thresholds: Object.fromEntries(
    Kind.options.map(kind => [kind, definitionOf(kind).threshold])
  ),
  weighing: {
    references: REFERENCES,
    margin: MARGIN.measured,
    risk: RISK,
    leaseSeconds: LEASE_SECONDS
  },
  backends: MANIFESTS.map(({ name, device, kinds, iteratesOn, isStandIn }) => ({
    name,
    device,
    iteratesOn: iteratesOn ?? null,
    selfTests: Object.fromEntries(
      Object.entries(isStandIn ? {} : kinds).map(([library, served]) => [
        library,
        Object.fromEntries(
          served.flatMap(kind => Object.entries(definitionOf(kind).selfTests))
        )
      ])
    )
  }))
};
