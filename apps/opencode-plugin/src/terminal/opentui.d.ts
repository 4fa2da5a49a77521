/** OpenCode provides both modules to its terminal's plugins. This is the part that is used. */
declare module '@opentui/solid' {
  export interface Element {
    height: number;
    /** These two are a scrollbox's. */
    scrollHeight: number;
    scrollBy(rows: number): void;
  }
  export function createElement(tag: 'box' | 'scrollbox' | 'text'): Element;
  export function setProp(element: Element, name: string, value: unknown): void;
  export function insert(parent: Element, children: unknown): void;
  export function useTerminalDimensions(): () => { width: number; height: number };
}

declare module 'solid-js' {
  export function createSignal<Value>(
    initial: Value,
    options?: { equals(left: Value, right: Value): boolean },
  ): [get: () => Value, set: (value: Value) => void];
  export function createEffect(run: () => void): void;
  export function onCleanup(run: () => void): void;
}
