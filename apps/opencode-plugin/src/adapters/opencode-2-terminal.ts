import type { Element } from '@opentui/solid';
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

interface Context {
  options: unknown;
  data: {
    session: { get(id: string): { location?: Location } | undefined; root(id: string): string };
    location: { default(): Location };
  };
  theme: {
    text: Shade & { muted: unknown; feedback: Record<'success' | 'warning' | 'error', Shade> };
  };
  keymap: { layer(factory: () => { mode: string; priority?: number; commands: object[] }): void };
  ui: {
    router: { current(): { sessionID?: string } };
    dialog: {
      show(render: () => Element): void;
      set(options: { size: DialogSize; centered: boolean }): void;
    };
    slot(claim: { append: string; render(props: { sessionID: string }): Element | null }): void;
  };
}

export function setup(context: Context): void {
  const { data, ui, keymap } = context;
  const terminal: Terminal = {
    // The terminal of this version is not told the MCP entries.
    serverEntry: () => undefined,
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
    showDialog: (render) => ui.dialog.show(render),
    sizeDialog: (size) => ui.dialog.set({ size, centered: true }),
    bindKeys(actions) {
      const commands = Object.entries(actions).map(([bind, run]) => ({ bind, run }));
      keymap.layer(() => ({ mode: 'global', priority: KEY_PRIORITY, commands }));
    },
  };
  const panels = new PlanPanels(terminal, loadSettings(context.options));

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
