/** The sidebar and the overlay. They only read from the hub, and never reach a session or a model. */

import {
  createElement,
  type Element,
  insert,
  setProp,
  useTerminalDimensions,
} from '@opentui/solid';
import { createEffect, createSignal, onCleanup } from 'solid-js';
import { discover } from '../hub/discovery.ts';
import { type CallOrigin, HubLink } from '../hub/hub-link.ts';
import type { ServerEntry } from '../opencode.ts';
import type { Settings } from '../settings/schema.ts';
import { followPlan, type PlanNews } from './plan-feed.ts';
import { overlayRows, type Row, sidebarRows, type Tone } from './plan-rows.ts';

const BOLD = 1;
/** OpenCode's dialogs come in these widths. */
const DIALOG_WIDTHS = { xlarge: 116, large: 88, medium: 60 } as const;
const WIDTH_SHARE = 0.8;
const HEIGHT_SHARE = 0.55;

export type DialogSize = keyof typeof DIALOG_WIDTHS;

/** All that the panels ask of OpenCode's terminal. */
export interface Terminal {
  serverEntry(name: string): ServerEntry | undefined;
  originOf(session: string): CallOrigin;
  currentSession(): string | undefined;
  colourOf(tone: Tone): unknown;
  showToast(toast: object): void;
  showDialog(render: () => Element): void;
  sizeDialog(size: DialogSize): void;
  /** These keys override the session's own while the element being made is shown. */
  bindKeys(actions: Record<string, () => void>): void;
}

export const KEY_PRIORITY = 100;
const TOAST_MS = 15_000;
export const OVERLAY_COMMAND = {
  id: 'workplan.current',
  title: 'Show the work plan',
  slash: 'current-tasks',
  aliases: ['tasks', 'workplan'],
};

export class PlanPanels {
  private readonly hub: HubLink;

  constructor(
    private readonly terminal: Terminal,
    private readonly settings: Settings,
  ) {
    this.hub = new HubLink(() => discover(settings, terminal.serverEntry(settings.mcpServer)));
    if (settings.mistake)
      terminal.showToast({ variant: 'error', message: settings.mistake, duration: TOAST_MS });
  }

  sidebar(session: () => string): Element {
    let hasHadPlan = false;
    const rows = this.liveRows(session, 'summary', (news) => {
      hasHadPlan ||= news.plan !== undefined;
      // An outage is mentioned only if a plan was being shown.
      return hasHadPlan ? sidebarRows(news) : [];
    });
    return element('box', { onMouseUp: () => this.openOverlay() }, () => this.draw(rows()));
  }

  openOverlay(): void {
    const session = this.terminal.currentSession();
    this.terminal.showDialog(() => this.overlay(session));
  }

  private overlay(session: string | undefined): Element {
    const { recentCompletedLimit } = this.settings.plan;
    const rowsOf = (news: PlanNews): Row[] => overlayRows(news, recentCompletedLimit);
    const rows = session ? this.liveRows(() => session, 'full', rowsOf) : () => rowsOf({});
    const screen = useTerminalDimensions();
    const list = element('scrollbox', {}, () => this.draw(rows()));
    createEffect(() => {
      const fitting = Object.entries(DIALOG_WIDTHS).find(
        ([, width]) => width <= screen().width * WIDTH_SHARE,
      );
      this.terminal.sizeDialog((fitting?.[0] ?? 'medium') as DialogSize);
      const mostRows = Math.floor(screen().height * HEIGHT_SHARE);
      setProp(list, 'height', Math.max(3, Math.min(rows().length + 1, mostRows)));
    });
    this.terminal.bindKeys({
      up: () => list.scrollBy(-1),
      down: () => list.scrollBy(1),
      pageup: () => list.scrollBy(1 - list.height),
      pagedown: () => list.scrollBy(list.height - 1),
      home: () => list.scrollBy(-list.scrollHeight),
      end: () => list.scrollBy(list.scrollHeight),
    });

    const title = element('box', { flexDirection: 'row', justifyContent: 'space-between' }, () =>
      this.draw([
        { text: 'Workplan', tone: 'heading' },
        { text: '↑↓ scroll  esc close', tone: 'muted' },
      ]),
    );
    return element('box', { paddingLeft: 2, paddingRight: 2, paddingBottom: 1, gap: 1 }, [
      title,
      list,
    ]);
  }

  /** It follows the hub for as long as the element that uses it is shown. */
  private liveRows(
    session: () => string,
    view: 'summary' | 'full',
    rowsOf: (news: PlanNews) => Row[],
  ): () => Row[] {
    const [rows, setRows] = createSignal<Row[]>([], {
      equals: (left, right) => JSON.stringify(left) === JSON.stringify(right),
    });
    createEffect(() => {
      const id = session();
      setRows([]);
      const origin = (): CallOrigin => this.terminal.originOf(id);
      onCleanup(followPlan(this.hub, origin, view, (news) => setRows(rowsOf(news))));
    });
    return rows;
  }

  private draw(rows: Row[]): Element[] {
    return rows.map(({ text, tone, indent = 0 }) => {
      const fg = this.terminal.colourOf(tone);
      const attributes = tone === 'heading' ? BOLD : 0;
      return element('text', { fg, attributes, marginLeft: indent, wrapMode: 'word' }, text);
    });
  }
}

function element(
  tag: Parameters<typeof createElement>[0],
  props: object,
  children: unknown,
): Element {
  const made = createElement(tag);
  for (const [name, value] of Object.entries(props)) setProp(made, name, value);
  insert(made, children);
  return made;
}
