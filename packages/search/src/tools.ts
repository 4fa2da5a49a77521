import type { Tool } from '@repohub/core';
import type { SearchService } from './service/search-service.ts';
import { impactTool } from './tools/impact/find-impact.ts';
import { exploreTool } from './tools/navigation/explore.ts';
import { findTool } from './tools/navigation/find.ts';
import { getChunkTool } from './tools/navigation/get-chunk.ts';
import { rankedSearchTool } from './tools/ranked-search/ranked-search.ts';
import { statusTool } from './tools/status.ts';
import { workspaceSearchTool } from './tools/workspace-search/workspace-search.ts';

export type {
  ChunkReply,
  FoundSymbol,
  RankedReply,
  RankedResult,
} from './tools/common/code-replies.ts';
export type { ImpactReply } from './tools/impact/impact-reply.ts';
export type { ReferenceReply } from './tools/navigation/references.ts';
export type { IndexReport, ProjectsReport, StatusReply } from './tools/status.ts';
export type { SearchItem, SearchReply } from './tools/workspace-search/reply.ts';

export function searchTools(service: SearchService): Tool[] {
  return [
    workspaceSearchTool,
    rankedSearchTool,
    findTool,
    impactTool,
    exploreTool,
    getChunkTool,
    statusTool,
  ].map((toolOf) => toolOf(service));
}
