import type { Element } from '@opentui/solid';
import type { ServerEntry } from '../opencode.ts';
import { loadSettings } from '../settings/load-settings.ts';
import {
  type DialogSize,
  KEY_PRIORITY,
  OVERLAY_COMMAND,
  PlanPanels,
  type Terminal,
} from '../terminal/plan-panels.ts';

type Location = { directory: string };
type Shade = { base: unknown };

interface Config {
  plugins?: ({ package?: string; options?: unknown } | string)[];
  mcp?: { servers?: Record<string, ServerEntry> };
}

interface Context {
  client: { config: { get(request: { location: Location }): Promise<{ info?: Config }[]> } };
  data: {
    session: { get(id: string): { location?: Location } | undefined; root(id: string): string };
    location: { default(): Location };
  };
  theme: {
    text: Shade & { muted: unknown; feedback: Record<'success' | 'warning' | 'error', Shade> };
  };
  keymap: { layer(factory: () => { mode: string; priority?: number; commands: object[] }): void };
  ui: {
    toast: { show(toast: object): void };
    router: { current(): { sessionID?: string } };
    dialog: {
      show(render: () => Element): void;
      set(options: { size: DialogSize; centered: boolean }): void;
    };
    slot(claim: { append: string; render(props: { sessionID: string }): Element | null }): void;
  };
}

export async function setup(context: Context): Promise<void> {
  const { client, data, ui, keymap } = context;
  // This version gives its terminal neither a plugin's options nor the MCP entries. Later files
  // override earlier ones.
  const configs = (await client.config.get({ location: data.location.default() })).flatMap(
    ({ info }) => info ?? [],
  );
  const listed = configs
    .flatMap(({ plugins = [] }) => plugins)
    .filter((plugin) => typeof plugin === 'object');
  const settings = loadSettings(
    listed.findLast((plugin) => /repohub-opencode\/?$/.test(plugin.package ?? ''))?.options,
  );

  const terminal: Terminal = {
    serverEntry: (name) => configs.map(({ mcp }) => mcp?.servers?.[name]).findLast(Boolean),
    originOf: (session) => ({
      cwd: (data.session.get(session)?.location ?? data.location.default()).directory,
      session,
      parent_session: data.session.root(session),
    }),
    currentSession: () => ui.router.current().sessionID,
    colourOf(tone) {
      const { base, muted, feedback } = context.theme.text;
      const { success, warning, error } = feedback;
      return {
        heading: base,
        plain: base,
        muted,
        good: success.base,
        doubtful: warning.base,
        bad: error.base,
      }[tone];
    },
    showToast: (toast) => ui.toast.show(toast),
    showDialog: (render) => ui.dialog.show(render),
    sizeDialog: (size) => ui.dialog.set({ size, centered: true }),
    bindKeys(actions) {
      const commands = Object.entries(actions).map(([bind, run]) => ({ bind, run }));
      keymap.layer(() => ({ mode: 'global', priority: KEY_PRIORITY, commands }));
    },
  };
  const panels = new PlanPanels(terminal, settings);

  ui.slot({ append: 'sidebar.content', render: (props) => panels.sidebar(() => props.sessionID) });
  const { id, title, slash: name, aliases } = OVERLAY_COMMAND;
  const command = {
    id,
    title,
    group: 'repohub',
    palette: true,
    slash: { name, aliases },
    run: () => panels.openOverlay(),
  };
  ui.slot({
    append: 'app',
    render() {
      keymap.layer(() => ({ mode: 'global', commands: [command] }));
      return null;
    },
  });
}
