/** How a capability is declared. Every field is required, so one that is forgotten fails to compile. */
import type { SQLiteTable } from 'drizzle-orm/sqlite-core';
import type { ArchivePart } from './archive/index.ts';
import type { BriefingSource } from './briefing.ts';
import type { Database, Writer } from './database/index.ts';
import type { FileHasher } from './file-sets/index.ts';
import type { HelperProcess } from './helper.ts';
import type { Owners } from './project.ts';
import type { Counts } from './reply.ts';
import type { Jobs } from './threads/index.ts';
import type { Tool } from './tool.ts';

/** What the state thread gives to each capability. */
export interface StateResources {
  stateDirectory: string;
  writer: Writer;
  hasher: FileHasher;
  helper: HelperProcess;
  /** For work that has no caller to tell. */
  logFailure(error: unknown): void;
}

/** A capability's half in the state thread. */
interface CapabilityState {
  /** What its service may ask of it. */
  jobs: Jobs;
  close(): void | Promise<void>;
}

/** How `project adopt` hands a table's rows to another project. */
export interface Adoption<State> {
  /** What there is to hand over. It only reads. */
  count(database: Database, from: Owners, to: Owners): Counts;
  /** All adoptions run in one transaction. */
  move(state: State, from: Owners, to: Owners): Counts;
}

/** What becomes of a table's rows. Where nothing does, a sentence says why. */
export interface TablePolicy<State> {
  archive: (() => Promise<ArchivePart>) | string;
  adoption: Adoption<State> | string;
}

type TablesOf<Schema> = {
  [Name in keyof Schema]: Schema[Name] extends SQLiteTable ? Name : never;
}[keyof Schema];

/**
 * `Service` is its half in the HTTP thread, `Needs` what its state takes from others, and `Schema`
 * the module of its tables. Parts load when they are asked for, so each thread loads only its own.
 */
export interface Capability<
  Service,
  Needs = never,
  State extends CapabilityState = never,
  Schema = object,
> {
  tools(service: Service): Promise<Tool[]>;
  briefing(service: Service): BriefingSource | undefined;
  /** Undefined for a capability that stores nothing. */
  openState: [State] extends [never]
    ? undefined
    : (resources: StateResources, needs: Needs) => Promise<State>;
  /** A table that only holds details of another names that one. */
  tables: { [Name in TablesOf<Schema>]: TablePolicy<State> | { partOf: TablesOf<Schema> } };
}
