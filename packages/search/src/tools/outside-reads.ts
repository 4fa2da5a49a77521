import path from 'node:path';
import {
  HubError,
  hasCode,
  type Project,
  resolveInProject,
  resolveLinks,
  type ToolCall,
} from '@repohub/core';
import type { SearchService } from '../search-service.ts';

/** What search needs of whoever keeps approvals: has a person let this session read that file? */
export interface OutsideReads {
  /** `file` is absolute, with every link resolved. */
  mayRead(call: ToolCall, file: string): boolean;
}

export interface ReadablePath {
  /** Absolute, with every link resolved. */
  file: string;
  /** From the project's top; absolute if it is outside. */
  path: string;
  isOutside: boolean;
}

export function readablePath(
  service: SearchService,
  project: Project,
  given: string,
  field: string,
  call: ToolCall,
): ReadablePath {
  try {
    const relative = resolveInProject(project, given, field);
    return { file: path.join(project.root, relative), path: relative, isOutside: false };
  } catch (error) {
    if (!hasCode(error, 'workspace_escape') || !service.outsideReads) throw error;
    const named = path.resolve(project.root, given);
    const file = resolveLinks(named);
    if (service.outsideReads.mayRead(call, file)) return { file, path: file, isOutside: true };
    const request = JSON.stringify({ action: 'grant', kind: 'read_path', path: named });
    const message = `${field} ${JSON.stringify(given)} leads out of the project. To ask the person for it, call runtime_access with ${request}.`;
    throw new HubError('workspace_escape', message);
  }
}
