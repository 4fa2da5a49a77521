/** Agents in worktrees of their own finish one shared plan, while they and the hub are killed. */
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { messageOf } from '../../packages/core/src/index.ts';
import type { ChangeReply, ClaimReply, ReadReply } from '../../packages/workplan/src/index.ts';
import type { PlanEvent } from '../../packages/workplan/src/rules/events.ts';
import { taskIdAt } from '../../packages/workplan/src/rules/plan.ts';
import { callTool, HubProcess } from '../support/hub-process.ts';
import { entry, shell } from '../support/runs.ts';
import { writeFiles } from '../support/sandbox.ts';
import { Dice } from './dice.ts';
import { Repository } from './repository.ts';

const IDLE_MS = 300;
/** Each task's file lists the files of its dependencies, which must all be there. */
const CHECK = 'cd parts && for needed in $(cat ./*.py); do test -f "$needed" || exit 1; done';

export interface TeamOptions {
  source: string;
  scratch: string;
  seed: number;
  agents: number;
  tasks: number;
  hubKills: number;
  /** An agent dies during one task in this many. */
  deathsOneIn: number;
}

/** A claim or a completion that the hub acknowledged. */
interface Receipt {
  taskID: string;
  session: string;
  revision: number;
}

async function git(root: string, ...args: string[]): Promise<string> {
  const name = path.basename(root);
  const identity = ['-c', `user.name=${name}`, '-c', `user.email=${name}@example.invalid`];
  return (await promisify(execFile)('git', [...identity, ...args], { cwd: root })).stdout.trim();
}

export class Team {
  readonly counts = {
    deaths: 0,
    refusedAfterDeath: 0,
    hubKills: 0,
    toldToMerge: 0,
    repeatedCalls: 0,
    timeouts: 0,
  };
  private readonly dice: Dice;
  private readonly home: string;
  private readonly claims: Receipt[] = [];
  private readonly completions: Receipt[] = [];
  private readonly dead: Receipt[] = [];
  /** By task: the commits in which someone did its work. */
  private readonly commits = new Map<string, string[]>();
  private serving!: Promise<{ hub: HubProcess; client: Client }>;
  private planID = '';
  private isOver = false;

  constructor(private readonly options: TeamOptions) {
    this.dice = new Dice(options.seed);
    this.home = path.join(options.scratch, 'home');
  }

  /** Throws at the first thing that is wrong. */
  async work(): Promise<void> {
    const roots = await this.prepare();
    try {
      const working = Promise.all(roots.map((root) => this.beAgent(root, this.dice.split())));
      await Promise.all([working.finally(() => (this.isOver = true)), this.killNowAndThen()]);
      this.auditLedger();
      await this.auditEvidence(roots);
    } finally {
      this.isOver = true;
      await (await this.serving).hub.stop('SIGKILL');
    }
  }

  private async prepare(): Promise<string[]> {
    const { home, dice, options } = this;
    await Repository.copy(options.source, home, dice);
    writeFiles(home, {
      'parts/none.py': '',
      ...entry('parts', shell(CHECK), { inputs: ['parts/**'] }),
    });
    await git(home, 'add', '--force', 'parts', 'catalog');
    await git(home, 'commit', '--message=Add a check');
    // The more agents share the processors, the longer a living one is silent.
    writeFileSync(`${home}.yaml`, `workplan: {claim_seconds: ${options.agents + 1}}`);
    const roots = Array.from({ length: options.agents }, (_, at) =>
      path.join(options.scratch, `agent${at}`),
    );
    for (const root of roots) await git(home, 'worktree', 'add', root);

    this.serving = this.startHub();
    const tasks = Array.from({ length: options.tasks }, (_, at) => ({
      title: `Part ${at + 1}`,
      checks: ['parts'],
      dependsOn: Array.from({ length: at && dice.below(3) }, () => taskIdAt(dice.below(at))),
    }));
    const input = { objective: 'Make every part', shared: true, tasks };
    this.planID = (await this.call<ChangeReply>('workplan_create', home, 'lead', input)).planID;
    return roots;
  }

  private async startHub(): Promise<{ hub: HubProcess; client: Client }> {
    const args = ['--workspace', this.home, '--enable-runner', '--profile', `${this.home}.yaml`];
    const hub = await HubProcess.start({ stateDirectory: `${this.home}-state`, args });
    return { hub, client: await hub.connect() };
  }

  private async killNowAndThen(): Promise<void> {
    const { counts, options, completions } = this;
    while (!this.isOver && counts.hubKills < options.hubKills) {
      await sleep(this.dice.below(IDLE_MS));
      if (completions.length < (options.tasks * (counts.hubKills + 1)) / (options.hubKills + 2))
        continue;
      const { hub, client } = await this.serving;
      this.serving = hub
        .stop('SIGKILL')
        .then(() => client.close())
        .then(() => this.startHub());
      await this.serving;
      counts.hubKills++;
    }
  }

  /** A call that a kill has cut, or whose time ran out, is repeated, as an agent would. */
  private async call<Reply>(
    tool: string,
    cwd: string,
    session: string,
    input: object,
  ): Promise<Reply> {
    for (; ; this.counts.repeatedCalls++) {
      const { serving } = this;
      try {
        return await callTool<Reply>((await serving).client, tool, { cwd, session, ...input });
      } catch (error) {
        if (messageOf(error).includes('Repeat the call')) this.counts.timeouts++;
        else if ('correlation_id' in (error as object) || serving === this.serving) throw error;
      }
    }
  }

  private async beAgent(root: string, dice: Dice): Promise<void> {
    for (let life = 0; !this.isOver; ) {
      const session = `${path.basename(root)}.${life}`;
      try {
        const reply = await this.call<ClaimReply>('workplan_claim', root, session, {
          planID: this.planID,
        });
        if (!reply.task) await sleep(IDLE_MS);
        else if (!(await this.doTask(root, session, reply, dice))) life++;
      } catch (error) {
        const { code } = error as { code?: string };
        if (code === 'PLAN_COMPLETED') return;
        // A busy machine can keep a living agent silent for too long, and a cut completion may have been saved.
        if (code !== 'CLAIM_LAPSED' && code !== 'invalid_transition') throw error;
      }
    }
  }

  /** Gives false if the agent has died. */
  private async doTask(
    root: string,
    session: string,
    reply: ClaimReply,
    dice: Dice,
  ): Promise<boolean> {
    const { id: taskID, dependsOn, notes } = reply.task as NonNullable<ClaimReply['task']>;
    const { planID, revision, warnings } = reply;
    const call = (tool: string, input: object): Promise<ChangeReply> =>
      this.call(tool, root, session, { planID, taskID, ...input });
    const isTold = (given: ClaimReply['warnings']): boolean =>
      given.some(({ code }) => code === 'dependency_not_merged');
    this.claims.push({ taskID, session, revision });
    await this.checkTheDead(root, taskID, notes);

    if (dependsOn.some((id) => !existsSync(`${root}/parts/${id}.py`))) {
      assert.ok(isTold(warnings), `${taskID} was not told of work that its worktree lacks`);
      this.counts.toldToMerge++;
    }
    for (const commit of dependsOn.flatMap((id) => this.commits.get(id) ?? []))
      await git(root, 'merge', '--no-edit', commit);
    writeFiles(root, { [`parts/${taskID}.py`]: dependsOn.map((id) => `${id}.py\n`).join('') });
    await git(root, 'add', '--force', 'parts');
    await git(root, 'commit', '--allow-empty', `--message=${taskID}`);
    const commit = await git(root, 'rev-parse', 'HEAD');
    this.commits.set(taskID, [...(this.commits.get(taskID) ?? []), commit]);

    if (dice.oneIn(this.options.deathsOneIn)) {
      await call('workplan_update', { notes: 'Begun' });
      this.dead.push({ taskID, session, revision });
      this.counts.deaths++;
      return false;
    }
    const done = await call('workplan_complete', { run: true, summary: session });
    assert.deepEqual(
      [done.task?.evidence, isTold(done.warnings)],
      ['proven', false],
      JSON.stringify(done),
    );
    this.completions.push({ taskID, session, revision: done.revision });
    return true;
  }

  /** The task has its notes, and those who died holding it cannot come back for it. */
  private async checkTheDead(
    root: string,
    taskID: string,
    notes: string | undefined,
  ): Promise<void> {
    for (const { session } of this.dead.filter((each) => each.taskID === taskID)) {
      assert.equal(notes, 'Begun');
      const late = this.call('workplan_complete', root, session, { planID: this.planID, taskID });
      await assert.rejects(late, { code: 'CLAIM_LAPSED' });
      this.counts.refusedAfterDeath++;
    }
  }

  /** Each task went from claim to lapse until one claim completed it, and no agent was told otherwise. */
  private auditLedger(): void {
    const mirror = path.join(`${this.home}-state`, 'plans', this.planID, 'events.jsonl');
    const events: PlanEvent[] = readFileSync(mirror, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    for (let at = 0; at < this.options.tasks; at++) {
      const taskID = taskIdAt(at);
      const isOwn = (each: object): boolean => 'taskID' in each && each.taskID === taskID;
      const own = events.filter(isOwn).filter(({ type }) => type !== 'task.updated');
      const story = own.map(({ type }) => type.replace('task.', '')).join(' ');
      assert.match(story, /^(?:claimed lapsed )*claimed completed$/, taskID);

      const holders = new Map<number, string>();
      for (const { session, revision } of this.claims.filter(isOwn)) {
        const latest = own.findLast((event) => event.revision <= revision);
        assert.equal(latest?.type, 'task.claimed', `A claim of ${taskID} was lost`);
        assert.equal(holders.get(latest.revision) ?? session, session, `${taskID} was held twice`);
        holders.set(latest.revision, session);
      }
      const last = own.at(-1);
      const finisher = last?.type === 'task.completed' ? last.completion.summary : undefined;
      assert.equal(
        finisher,
        holders.get(own.at(-2)?.revision ?? 0),
        `${taskID} was not completed by its holder`,
      );
      for (const { session } of this.completions.filter(isOwn)) assert.equal(session, finisher);
    }
  }

  private async auditEvidence(roots: string[]): Promise<void> {
    const { home, options } = this;
    const provenAfterPass = async (): Promise<number | undefined> => {
      await this.call('run_execute', home, 'lead', { capability_id: 'parts', wait_ms: 50_000 });
      return (await this.call<ReadReply>('workplan_read', home, 'lead', {})).evidence?.proven;
    };
    assert.equal(await provenAfterPass(), 0, 'Work that is not merged is proven');
    for (const root of roots) await git(home, 'merge', '--no-edit', path.basename(root));
    assert.equal(await provenAfterPass(), options.tasks);
  }
}
