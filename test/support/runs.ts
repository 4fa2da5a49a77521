import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { Proof } from '../../packages/core/src/index.ts';
import type {
  CatalogItem,
  CatalogReply,
  InspectReply,
  PrepareReply,
  RunReply,
} from '../../packages/runner/src/index.ts';
import { callTool, textOf } from './hub-process.ts';

type Fields = Record<string, unknown>;

/** A catalog file, by its path. `execution` holds more fields of that section. */
export function entry(
  id: string,
  [program, ...argv]: string[],
  { execution, ...rest }: Fields & { execution?: Fields } = {},
): Record<string, string> {
  const command = {
    kind: 'cli',
    executable_ref: program,
    argv_template: argv,
    trusted_for_run: true,
  };
  const manifest = {
    id,
    revision: 1,
    summary: `Run ${id}`,
    execution: { ...command, ...execution },
    ...rest,
  };
  return { [`catalog/${id}.json`]: JSON.stringify(manifest, null, 2) };
}

export function shell(script: string, ...words: string[]): string[] {
  return ['sh', '-c', script, 'sh', ...words];
}

/** The fields that make an entry cacheable, once the entry `qualify` has passed. */
export function cached(
  inputs: string[],
  outputs: string[],
  cache: Fields = {},
  probe = ['true'],
): Fields & { execution: Fields } {
  const [ref, ...argv] = probe;
  return {
    inputs,
    outputs,
    execution: {
      artifact_mode: 'capture',
      preflight: [{ id: 'tool', kind: 'executable', requirement: 'required', ref, argv }],
    },
    cache_policy: 'verified',
    cache: {
      contract_revision: 1,
      output_contract: 'files.v1',
      key_checks: ['tool'],
      qualification_checks: ['qualify'],
      restore_policy: 'missing_or_matching',
      assumptions: {
        inputs_complete: true,
        outputs_complete: true,
        external_state: 'none',
        nondeterminism: 'none',
        side_effects: 'declared_outputs_only',
      },
      ...cache,
    },
  };
}

/** The runner's tools, as an agent in one folder calls them. */
export class Runs {
  constructor(
    readonly client: Client,
    readonly root: string,
    /** What a host plugin would add to each call. */
    private readonly injected: Fields = {},
  ) {}

  call<Reply>(tool: string, input: object): Promise<Reply> {
    return callTool(this.client, tool, { project: this.root, ...this.injected, ...input });
  }

  text(tool: string, input: object): Promise<string> {
    return textOf(this.client, tool, { project: this.root, ...this.injected, ...input });
  }

  catalog(input: object = {}): Promise<CatalogReply> {
    return this.call('catalog_query', input);
  }

  async proof(id: string): Promise<Proof | undefined> {
    return ((await this.catalog({ id })).items[0] as CatalogItem).proof;
  }

  prepare(id: string, input: object = {}): Promise<PrepareReply> {
    return this.call('run_prepare', { capability_id: id, ...input });
  }

  execute({ plan }: PrepareReply, waitMs = 50_000): Promise<RunReply> {
    return this.call('run_execute', { plan_id: plan.id, wait_ms: waitMs });
  }

  async run(id: string, input: object = {}): Promise<RunReply> {
    return this.execute(await this.prepare(id, input));
  }

  /** In one call. */
  check(id: string, input: object = {}): Promise<RunReply> {
    return this.call('run_execute', { capability_id: id, ...input });
  }

  /** Gives the run's id without waiting for its end. */
  async start(id: string, input: object = {}): Promise<string> {
    return (await this.execute(await this.prepare(id, input), 0)).run_id;
  }

  inspect(runId: string, input: object = {}): Promise<InspectReply> {
    return this.call('run_inspect', { run_id: runId, ...input });
  }

  end(runId: string): Promise<InspectReply> {
    return this.inspect(runId, { wait_ms: 50_000 });
  }
}
