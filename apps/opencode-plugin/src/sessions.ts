import { LRUCache } from 'lru-cache';
import type { CallOrigin } from './hub/hub-link.ts';
import type { OpenCode } from './opencode.ts';

const MAX_SESSIONS = 2000;
const MAX_ANCESTRY = 64;

/** The task that a subagent was given. */
export interface Binding {
  planID: string;
  taskID: string;
  /** The plan's, when the task was delegated. */
  revision: number;
  hasRead: boolean;
}

/** What the plugin remembers of a session. All of it can be lost, and what matters is found again. */
export interface Session {
  id: string;
  /** Its own id, unless it is a subagent. */
  root: string;
  /** Whether its model was offered a tool at its last step. */
  isOffered(tool: string): boolean;
  /** Absolute paths, the latest first. */
  edited: string[];
  hasBeenNudged: boolean;
  /** The code that a search for its last message found. */
  recalled?: string;
  /** Undefined until its history has been read, and null if it has no task. */
  binding?: Binding | null;
}

export class Sessions {
  private readonly known = new LRUCache<string, Session>({
    max: MAX_SESSIONS,
    fetchMethod: (id) => this.open(id),
  });

  constructor(private readonly opencode: OpenCode) {}

  get(id: string): Promise<Session> {
    return this.known.forceFetch(id);
  }

  /** A root names itself as its parent, which overrides one that the model made up. */
  originOf({ id, root }: Pick<Session, 'id' | 'root'>): CallOrigin {
    return { cwd: this.opencode.directory, session: id, parent_session: root };
  }

  private async open(id: string): Promise<Session> {
    let root = id;
    for (let depth = 0; depth < MAX_ANCESTRY; depth++) {
      const parent = await this.opencode.parentOf(root);
      if (!parent) break;
      root = parent;
    }
    return { id, root, isOffered: () => false, edited: [], hasBeenNudged: false };
  }
}
