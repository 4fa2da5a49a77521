/** The one list of capabilities. Tools, briefings, archives and adoption are all made from it. */
import { HubError } from '@repohub/core';
import type { Adoption, TablePolicy } from '@repohub/core/capability';
import { inspect } from '@repohub/inspect';
import { records } from '@repohub/records';
import { runner } from '@repohub/runner';
import { search } from '@repohub/search';
import { workplan } from '@repohub/workplan';

/** A restore follows this order, and the runner's files need the records that they belong to. */
export const CAPABILITIES = { search, inspect, workplan, records, runner };

type Declared = typeof CAPABILITIES;
export type CapabilityName = keyof Declared;
export const CAPABILITY_NAMES = Object.keys(CAPABILITIES) as CapabilityName[];

/** Each one's half in the HTTP thread. It is undefined if the profile switches the capability off. */
export type CapabilityServices = {
  [Name in CapabilityName]: Parameters<Declared[Name]['tools']>[0] | undefined;
};

/** The capabilities that store something. */
export type StateName = {
  [Name in CapabilityName]: Declared[Name]['openState'] extends undefined ? never : Name;
}[CapabilityName];

export type StateOf<Name extends StateName> = Awaited<ReturnType<Declared[Name]['openState']>>;

export function tablePolicies(): (TablePolicy<unknown> & { name: StateName })[] {
  return CAPABILITY_NAMES.flatMap((name) =>
    Object.values<object>(CAPABILITIES[name].tables)
      .filter((table): table is TablePolicy<unknown> => 'archive' in table)
      .map((policy) => ({ ...policy, name: name as StateName })),
  );
}

export function adoptions(): (Adoption<unknown> & { name: StateName })[] {
  return tablePolicies().flatMap(({ name, adoption }) =>
    typeof adoption === 'string' ? [] : [{ ...adoption, name }],
  );
}

/** For an operation that cannot do without the capability. */
export function required<Name extends CapabilityName>(
  services: CapabilityServices,
  name: Name,
): NonNullable<CapabilityServices[Name]> {
  const service = services[name];
  if (service) return service;
  throw new HubError('unsupported_operation', `The hub's profile switches the ${name} off.`);
}
