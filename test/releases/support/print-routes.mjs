// Loaded with --import. It has the hub print each route to stderr as Fastify is given it.
import { subscribe } from 'node:diagnostics_channel';

subscribe('fastify.initialization', ({ fastify }) => {
  fastify.addHook('onRoute', ({ method, url }) => {
    for (const each of [method].flat()) process.stderr.write(`route ${each} ${url}\n`);
  });
});
