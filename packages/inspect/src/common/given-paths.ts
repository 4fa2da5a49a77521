import path from 'node:path';
import {
  type Boundary,
  HubError,
  hasCode,
  type Project,
  relativeInProject,
  resolveInProject,
  resolveLinks,
  type ToolCall,
} from '@repohub/core';

/** Says whether a person has let an agent session read a file outside its project. */
export interface OutsideReads {
  /** `file` is absolute, with every link resolved. */
  mayRead(call: ToolCall, file: string): boolean;
  /** What to tell an agent that the person has refused this file. */
  refusalOf(call: ToolCall, file: string): string | undefined;
}

export interface ReadablePath {
  /** Absolute, with every link resolved. */
  file: string;
  /** From the project's top; absolute if it is outside. */
  path: string;
  isOutside: boolean;
}

export function readablePath(
  outsideReads: OutsideReads,
  project: Project,
  given: string,
  field: string,
  call: ToolCall,
): ReadablePath {
  try {
    const relative = resolveInProject(project, given, field);
    return { file: path.join(project.root, relative), path: relative, isOutside: false };
  } catch (error) {
    if (!hasCode(error, 'workspace_escape')) throw error;
    const named = path.resolve(project.root, given);
    const file = resolveLinks(named);
    if (outsideReads.mayRead(call, file)) return { file, path: file, isOutside: true };
    const request = JSON.stringify({ action: 'grant', kind: 'read_path', path: named });
    const advice =
      outsideReads.refusalOf(call, file) ??
      `To ask the person for it, call runtime_access with ${request}.`;
    const message = `${field} ${JSON.stringify(given)} leads out of the project. ${advice}`;
    throw new HubError('workspace_escape', message);
  }
}

/** Gives the path from the project's top. It follows no link, and the file need not exist. */
export function pathAsWritten(boundary: Boundary, given: string, field: string): string {
  const subject = `${field} ${JSON.stringify(given)}`;
  return relativeInProject(boundary, path.resolve(boundary.root, given), subject);
}
