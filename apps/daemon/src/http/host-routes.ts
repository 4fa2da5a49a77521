import { checkDepth, DEFAULT_TIME_LIMIT_MS, type ToolCall } from '@repohub/core';
import { jsonSchemaOf } from '@repohub/core/schemas';
import type { FastifyInstance } from 'fastify';
import type * as z from 'zod';
import { requireScope } from '../auth/principal.ts';
import type { Dispatcher } from '../dispatch/dispatcher.ts';
import { parseArguments } from '../dispatch/model-arguments.ts';
import { splitInjected, toolCallOf } from '../dispatch/tool-call.ts';
import { answerHook } from '../hosts/hook-events.ts';
import { contextInput, hostContext, hostPlan, planInput } from '../hosts/host-context.ts';
import type { Services } from '../services.ts';
import type { Settings } from '../settings/settings.ts';
import { plainCaller } from './plain-caller.ts';

/** What plugins and hooks ask all day long. No model chose these calls, so usage leaves them out. */
export function registerHostRoutes(
  app: FastifyInstance,
  services: Services,
  dispatcher: Dispatcher,
  { toolSurface }: Settings,
): void {
  function route<Input extends z.ZodObject>(
    name: string,
    input: Input,
    answer: (
      input: z.output<Input>,
      call: ToolCall,
      toCaller: (folder: string) => string,
    ) => Promise<object>,
  ): void {
    const schema = jsonSchemaOf(input);
    app.post(`/host/${name}`, async (request, reply) => {
      const { principal } = request;
      requireScope(principal, 'hub.read');
      checkDepth(request.body);
      const { injected, own } = splitInjected(request.body ?? {});
      const { pathMap } = services.projects;
      const { cwd = '' } = injected;
      const caller = plainCaller(request, reply);
      const call = toolCallOf(
        services.projects,
        caller,
        { ...injected, cwd: pathMap.toHub(cwd, principal) },
        DEFAULT_TIME_LIMIT_MS,
      );
      return answer(parseArguments(input, schema, own), call, (folder) =>
        pathMap.toCaller(folder, cwd, principal),
      );
    });
  }

  route('context', contextInput, async (input, call, toCaller) => {
    const { project, ...rest } = await hostContext(input, call, services.capabilities);
    // The plugin compares it with the paths of its own machine.
    return {
      ...rest,
      toolSurface,
      project: project && { ...project, root: toCaller(project.root) },
    };
  });
  route('plan', planInput, (input, call) => hostPlan(input, call, services.capabilities));
  app.post('/host/hook', async (request, reply) => {
    requireScope(request.principal, 'hub.read');
    return answerHook(request.body, plainCaller(request, reply), dispatcher);
  });
}
