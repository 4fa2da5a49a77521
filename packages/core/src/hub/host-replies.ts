/** The answer of `POST /host/context`, which a plugin asks for before each model step. */
export interface HostContext {
  /** Absent if the folder is in no project that the token may reach. */
  project?: HostProject;
  /** Why there is no project. */
  refusal?: string;
  plan?: HostPlan;
  /** For a client whose URL chooses none. */
  toolSurface?: string;
}

export interface HostProject {
  alias: string;
  root: string;
  groups: string[];
  /** The aliases of the other projects. */
  siblings: string[];
  hasSearch: boolean;
  /** Absent if search is off, or too busy to say. */
  index?: HostIndex;
}

export interface HostIndex {
  files: number;
  chunks: number;
  model?: string;
  /** As the `status` tool names them. */
  layers: Record<'text' | 'symbols' | 'ranking' | 'vectors', string>;
}

export interface HostPlan {
  /** Absent while the session has no plan, when the text offers those that it could resume. */
  planID?: string;
  revision?: number;
  isActive: boolean;
  /** The text says why. */
  isUnreadable?: true;
  text: string;
}
