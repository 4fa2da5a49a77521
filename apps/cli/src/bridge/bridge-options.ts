import type { ResultMode, ToolSurface } from '@repohub/daemon/settings/choices';

export interface BridgeOptions {
  stateDir?: string;
  workspace?: string;
  toolSurface?: ToolSurface;
  resultContent?: ResultMode;
  catalogRoot?: string[];
  candidateRoot?: string[];
  ruleFile?: string[];
  symbolIndex?: string[];
  enableRunner?: boolean;
  /** These two are for a hub that the bridge starts. */
  enableCache?: boolean;
  profile?: string;
}
