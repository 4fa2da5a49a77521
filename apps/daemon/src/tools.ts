import type { BriefingSource, Tool } from '@repohub/core';
import type { Capability } from '@repohub/core/capability';
import { CAPABILITIES, CAPABILITY_NAMES } from './capabilities.ts';
import type { Services } from './services.ts';
import type { Settings } from './settings/settings.ts';
import { syncBriefing } from './sync/sync-briefing.ts';

/** The one list from which every surface is made. Schemas are slow to load, so they load here. */
export async function toolsOf(services: Services, settings: Settings): Promise<Tool[]> {
  const { capabilities, projects } = services;
  const tools: Tool[] = [];
  const sources: Record<string, BriefingSource | undefined> = {
    projects: projects.earlier,
    sync: syncBriefing,
  };
  for (const name of CAPABILITY_NAMES) {
    const capability: Pick<Capability<unknown>, 'tools' | 'briefing'> = CAPABILITIES[name];
    const service = capabilities[name];
    if (!service) continue;
    tools.push(...(await capability.tools(service)));
    sources[name] = capability.briefing(service);
  }

  const { briefingTool } = await import('./briefing/briefing-tool.ts');
  const { backupTool } = await import('./backup/backup-tool.ts');
  const { accessTool } = await import('./approvals/access-tool.ts');
  const { configTool } = await import('./projects/runtime-config-tool.ts');
  return [
    briefingTool(sources),
    ...tools,
    ...(capabilities.records ? [backupTool(services.backups)] : []),
    ...(capabilities.runner || capabilities.inspect ? [accessTool(services)] : []),
    configTool({ projects, settings }),
  ];
}
