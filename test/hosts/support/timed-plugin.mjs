// Wraps the plugin at TIMED_PLUGIN, and writes to TIMED_LOG how long OpenCode waited for each hook.
import { appendFileSync } from 'node:fs';

const { default: plugin } = await import(process.env.TIMED_PLUGIN);

function timed(name, hook) {
  return async (...args) => {
    const startedAt = performance.now();
    await hook(...args);
    appendFileSync(process.env.TIMED_LOG, `${name} ${performance.now() - startedAt}\n`);
  };
}

function withTimedHooks(domain) {
  return { ...domain, hook: (name, hook) => domain.hook(name, timed(name, hook)) };
}

export default {
  id: plugin.id,
  async server(...args) {
    const hooks = Object.entries(await plugin.server(...args));
    return Object.fromEntries(
      hooks.map(([name, hook]) => [name, name.includes('.') ? timed(name, hook) : hook]),
    );
  },
  setup(context) {
    if (!context.location) return undefined;
    return plugin.setup({
      ...context,
      session: withTimedHooks(context.session),
      tool: withTimedHooks(context.tool),
    });
  },
};
