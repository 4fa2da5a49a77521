import type { Tool } from '@repohub/core';
import { changeTools } from '../changing/change-tools.ts';
import { readTools } from '../reading/read-tools.ts';
import type { WorkplanService } from '../workplan-service.ts';

export function workplanTools(service: WorkplanService): Tool[] {
  const { read, list } = readTools({
    read: (call) => service.run('read', call),
    list: (call) => service.run('list', call),
  });
  const { create, add, update, complete, resume } = changeTools({
    create: (call) => service.run('create', call),
    add: (call) => service.run('add', call),
    update: (call) => service.run('update', call),
    complete: (call) => service.run('complete', call),
    resume: (call) => service.run('resume', call),
  });
  return [create, read, add, update, complete, list, resume];
}
