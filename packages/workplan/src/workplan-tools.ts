import type { Tool } from '@repohub/core';
import { changeTools } from './changing/change-tools.ts';
import { readTools } from './reading/read-tools.ts';
import type { WorkplanService } from './workplan-service.ts';

export function workplanTools(service: WorkplanService): Tool[] {
  const { read, list } = readTools({
    read: (call) => service.run('read', service.withPolicies(call)),
    list: (call) => service.run('list', service.withPolicies(call)),
  });
  const { create, add, update, complete, resume } = changeTools({
    create: (call) => service.run('create', service.withPolicies(call)),
    add: (call) => service.run('add', service.withPolicies(call)),
    update: (call) => service.run('update', service.withPolicies(call)),
    complete: (call) => service.run('complete', service.withPolicies(call)),
    resume: (call) => service.run('resume', service.withPolicies(call)),
  });
  return [create, read, add, update, complete, list, resume];
}
