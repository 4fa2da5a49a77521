/** Works out what `repohub init` has left to do. Nothing is written until a step is performed. */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { HubError, isInside, printable, resolveLinks } from '@repohub/core';
import { findGitLayout } from '@repohub/core/files';
import { HOSTS, type Host, readHostOrigin, stateFiles } from '@repohub/core/hub';
import { programsOnPath } from '@repohub/core/toolchains';
import type { ProjectListing } from '@repohub/daemon/client';
import { setUpsOf } from '@repohub/daemon/settings';
import { draftCatalog, writeDrafts } from '@repohub/runner/drafts';
import { connectHost, INSTALLERS } from '../connect/connect-host.ts';
import { type HubClient, RESTART, withHub } from '../hub-client.ts';
import { remark } from '../output.ts';
import { projectFolder, repositoryHere } from '../projects/project-folder.ts';
import { startInBackground } from '../start-hub.ts';
import { remarkIfBehind } from '../sync/sync-command.ts';

export interface InitOptions {
  stateDir?: string;
  yes?: boolean;
  print?: boolean;
  connect: boolean;
  catalog: boolean;
  embeddings?: 'off';
}

export interface Step {
  /** What the person is asked to agree to. */
  intent: string;
  details?: string[];
  /** Gives a sentence on what it did. */
  perform(): Promise<string>;
}

/** Collects the steps for one project, in the order in which they must be performed. */
export class Steps {
  readonly list: Step[] = [];
  /** What is in place already, and what is left out. */
  readonly notes: string[] = [];
  /** The hosts that will be connected, each with what the person has to do in it. */
  readonly hosts = new Map<string, string[]>();
  hasLeftHostOut = false;
  hasDraftsToCommit = false;
  root = '';

  constructor(
    private readonly client: HubClient,
    private readonly isRunning: boolean,
  ) {}

  async startHub(): Promise<void> {
    const { client } = this;
    if (this.isRunning) {
      this.notes.push(`The hub is running at ${client.url}.`);
      const mismatch = await client.versionMismatch();
      if (mismatch) this.notes.push(`${mismatch}. ${RESTART}`);
      return;
    }
    this.list.push({
      intent: `Start the hub in the background, with its state in ${shortPath(client.directory)}`,
      async perform() {
        await startInBackground(client);
        return `The hub is running at ${client.url}. After a reboot, repohub init starts it again.`;
      },
    });
  }

  async register(folder: string | undefined): Promise<void> {
    const { client } = this;
    const projects = await this.projects();
    const root =
      (folder === undefined ? projectAroundHere(projects)?.path : undefined) ??
      projectFolder(folder ?? true, "Run repohub init in a project's folder.");
    if (isInside(root, client.directory) || isInside(client.directory, root)) {
      throw new HubError(
        'workspace_state_overlap',
        `${root} and the state directory ${client.directory} lie one inside the other. Pass another --state-dir.`,
      );
    }
    this.root = root;

    const isInGit = findGitLayout(root) !== undefined;
    if (!isInGit)
      this.notes.push('This is no Git repository, so the hub cannot tell what a plan has changed.');
    const known = projects.find((project) => project.path === root && !project.problem);
    if (known) {
      this.notes.push(`${shortPath(root)} is the project ${known.alias}.`);
      return;
    }
    this.list.push({
      intent: `Register ${shortPath(root)} as a project, with its id in ${isInGit ? "Git's folder" : '.repohub/'}`,
      async perform() {
        const { alias, warnings = [] } = await client.admin('project.add', { path: root });
        for (const { message } of warnings) remark(message);
        await remarkIfBehind(client, { alias, root });
        return `Registered the project ${alias}. Search works while its index builds.`;
      },
    });
  }

  async connectHosts(): Promise<void> {
    const found = HOSTS.filter(isInstalled);
    if (found.length === 0)
      this.notes.push('None of Claude Code, Codex and OpenCode was found, so none is connected.');
    for (const host of found) {
      try {
        await this.connect(host);
      } catch (error) {
        if (!(error instanceof HubError)) throw error;
        this.hasLeftHostOut = true;
        this.notes.push(`${INSTALLERS[host].title} is left out: ${error.message}`);
      }
    }
  }

  /** A catalog that has entries is the person's own, and a draft that they deleted stays deleted. */
  async draftChecks(): Promise<void> {
    const { root } = this;
    const { drafts, notes, hasEntries } = await draftCatalog(root, { wantsAll: false });
    if (hasEntries) {
      this.notes.push('catalog/ has entries, and stays as it is. repohub catalog init adds more.');
      return;
    }
    this.notes.push(...notes);
    if (drafts.length === 0) return;
    this.hasDraftsToCommit = findGitLayout(root) !== undefined;
    this.list.push({
      intent: "Draft checks from the project's build files",
      details: drafts.map(({ file, command }) => `create ${printable(`${file}: ${command}`)}`),
      async perform() {
        writeDrafts(root, drafts);
        return `Wrote ${printable(drafts.map(({ file }) => file).join(', '))}.`;
      },
    });
  }

  private async connect(host: Host): Promise<void> {
    const { title } = INSTALLERS[host];
    const stateDir = this.client.directory;
    const origin = readHostOrigin(stateDir, host);
    if (origin) {
      this.notes.push(`${title} is connected to the hub at ${origin}, and stays so.`);
      return;
    }
    // A host with a set-up of each kind would run its hooks twice, so the person's kind is kept.
    const setUps = setUpsOf(stateDir, host);
    const project = setUps.length > 0 && !setUps.includes(null) ? this.root : undefined;
    const { files } = await connectHost(host, { stateDir, project, print: true });
    this.hosts.set(title, []);
    const isCurrent = files.length === 0 && setUps.includes(project ?? null);
    if (isCurrent && this.isRunning) {
      this.notes.push(`${title} is connected.`);
      return;
    }
    this.list.push({
      intent: isCurrent
        ? `Give ${title} the hub's address, if that has changed`
        : `Connect ${title}, ${project ? 'in this project' : 'for this user'}`,
      details: files.map(({ change, path }) => `${change.slice(0, -1)} ${shortPath(path)}`),
      perform: async () => {
        const { steps_left } = await connectHost(host, { stateDir, project });
        this.hosts.set(title, steps_left);
        return `Connected ${title}.`;
      },
    });
  }

  private async projects(): Promise<ProjectListing[]> {
    const stateDir = this.client.directory;
    if (!existsSync(path.join(stateDir, stateFiles.database))) return [];
    try {
      return await withHub({ stateDir }, false, (hub) => hub.admin('project.list', {}));
    } catch (error) {
      // A hub that is starting or stopping holds the state. Registering a folder again is harmless.
      if (error instanceof HubError && error.details?.in_use === 'state_directory') return [];
      throw error;
    }
  }
}

/** A path as a person writes it, with a tilde for the home folder. */
export function shortPath(file: string): string {
  const home = homedir();
  return printable(isInside(home, file) ? path.join('~', path.relative(home, file)) : file);
}

/** A project further out than the repository, such as a folder of many, is not the one meant. */
function projectAroundHere(projects: ProjectListing[]): ProjectListing | undefined {
  const here = resolveLinks('.');
  const top = repositoryHere() ?? '/';
  return projects
    .filter((project) => isInside(project.path, here) && isInside(top, project.path))
    .sort((a, b) => b.path.length - a.path.length)[0];
}

/** An editor's extension or a desktop application puts no program on PATH, but has settings. */
function isInstalled(host: Host): boolean {
  const programs = programsOnPath(host, process.env.PATH ?? '');
  return programs.length > 0 || existsSync(INSTALLERS[host].userFolder());
}
