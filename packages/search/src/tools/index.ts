import type { Tool } from '@repohub/core';
import type { SearchService } from '../search-service.ts';

import { exploreTool } from './explore.ts';
import { findTool } from './find.ts';
import { getChunkTool } from './get-chunk.ts';

import { searchTool } from './search.ts';
import { statusTool } from './status.ts';
import { workspaceSearchTool } from './workspace-search.ts';

export type { RankedReply, RankedResult } from './code-replies.ts';

export type { SearchItem, SearchReply } from './search-reply.ts';
export type { IndexReport, ProjectsReport, StatusReply } from './status-reply.ts';

export function searchTools(service: SearchService): Tool[] {
  return [workspaceSearchTool, searchTool, findTool, exploreTool, getChunkTool, statusTool].map(
    (toolOf) => toolOf(service),
  );
}
