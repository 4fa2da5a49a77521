import type { Tool } from '@repohub/core';
import type { SearchService } from '../search-service.ts';
import { statusTool } from './status.ts';
import { workspaceSearchTool } from './workspace-search.ts';

export type { SearchItem, SearchReply } from './search-reply.ts';
export type { IndexReport, ProjectsReport, StatusReply } from './status-reply.ts';

export function searchTools(service: SearchService): Tool[] {
  return [workspaceSearchTool(service), statusTool(service)];
}
