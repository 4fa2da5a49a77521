import { checkDepth, DEFAULT_TIME_LIMIT_MS, type ToolCall } from '@repohub/core';
import { jsonSchemaOf } from '@repohub/core/schemas';
import type { FastifyInstance } from 'fastify';
import type { z } from 'zod';
import { requireScope } from '../auth/principal.ts';
import type { Dispatcher } from '../dispatch/dispatcher.ts';
import { parseArguments } from '../dispatch/model-arguments.ts';
import { splitInjected, toolCallOf } from '../dispatch/tool-call.ts';
import { answerHook } from '../hosts/hook-events.ts';
import { contextInput, hostContext, hostPlan, planInput } from '../hosts/host-context.ts';
import type { Services } from '../services.ts';
import { plainCaller } from './plain-caller.ts';

/** What plugins and hooks ask all day long. No model chose these calls, so usage leaves them out. */
export function registerHostRoutes(
  app: FastifyInstance,
  services: Services,
  dispatcher: Dispatcher,
): void {
  function route<Input extends z.ZodObject>(
    name: string,
    input: Input,
    answer: (input: z.output<Input>, call: ToolCall) => Promise<object>,
  ): void {
    const schema = jsonSchemaOf(input);
    app.post(`/host/${name}`, async (request, reply) => {
      requireScope(request.principal, 'hub.read');
      checkDepth(request.body);
      const { injected, own } = splitInjected(request.body ?? {});
      const caller = plainCaller(request, reply);
      const call = toolCallOf(services.projects, caller, injected, DEFAULT_TIME_LIMIT_MS);
      return answer(parseArguments(input, schema, own), call);
    });
  }

  route('context', contextInput, (input, call) => hostContext(input, call, services.capabilities));
  route('plan', planInput, (input, call) => hostPlan(input, call, services.capabilities));
  app.post('/host/hook', (request, reply) =>
    answerHook(request.body, plainCaller(request, reply), dispatcher),
  );
}
