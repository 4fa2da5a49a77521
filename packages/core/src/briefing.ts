import type { Project } from './project.ts';
import type { ToolCall } from './tool.ts';

/** In the order that a briefing shows them. */
export const SECTION_NAMES = [
  'project',
  'plan',
  'checkpoint',
  'changes',
  'failing',
  'doubts',
  'stale',
  'memos',
  'checks',
  'map',
] as const;
export type SectionName = (typeof SECTION_NAMES)[number];

/** A briefing that is over its budget drops the lowest first. */
export const IMPORTANCE = {
  background: -1,
  low: 0,
  normal: 1,
  high: 2,
  urgent: 3,
  essential: 4,
} as const;

export interface BriefingLine {
  /** One line that is enough to act on. */
  text: string;
  importance: number;
}

export interface BriefingSection {
  name: SectionName;
  lines: BriefingLine[];
  /** How many more lines there would be. */
  omitted?: number;
}

export interface BriefingPart {
  sections: BriefingSection[];
  /** Fields for the structured reply. */
  facts?: Record<string, string | number>;
}

/** What one capability knows that helps another to choose its lines. */
export interface BriefingHints {
  /** The session has an active plan. An agent without one is told more of the project. */
  hasPlan?: boolean;
  /** The work in hand, in words. */
  topic?: string;
  /** The worktree's last plans that have ended, with the times of their first and last changes. */
  endedPlans?: { planID: string; from: string; to: string }[];
}

export interface BriefingRequest {
  call: ToolCall;
  project: Project;
  deadline: number;
  hints: BriefingHints;
}

/** A capability's share in a briefing. Several may add to one section. */
export interface BriefingSource {
  briefingHints?(request: BriefingRequest): Promise<BriefingHints>;
  brief(request: BriefingRequest): Promise<BriefingPart>;
}

export interface WrittenFiles {
  paths: string[];
  /** Undefined if the project has not been followed all that time. */
  removed: string[] | undefined;
  /** It stays the same while no file comes or goes. */
  listingMark: string;
}
