/** Items that wait to be paired by a key. Each is taken once, and those with one key in their order. */
export class Pool<Item> {
  private readonly waiting = new Map<string, Item[]>();
  private readonly taken = new Set<Item>();

  constructor(
    private readonly items: Item[],
    keyOf: (item: Item) => string,
  ) {
    for (const item of items.toReversed()) {
      const key = keyOf(item);
      if (!this.waiting.get(key)?.push(item)) this.waiting.set(key, [item]);
    }
  }

  take(key: string): Item | undefined {
    const item = this.waiting.get(key)?.pop();
    if (item !== undefined) this.taken.add(item);
    return item;
  }

  left(): Item[] {
    return this.items.filter((item) => !this.taken.has(item));
  }
}

export interface Pairing<Item> {
  pairs: Map<Item, Item>;
  gone: Item[];
  come: Item[];
}

/** Pairs by the first key, then what is left by the next, and so on. An empty key pairs nothing. */
export function pairUp<Item>(
  old: Item[],
  now: Item[],
  keys: ((item: Item) => string)[],
): Pairing<Item> {
  const pairs = new Map<Item, Item>();
  let [gone, come] = [old, now];
  for (const keyOf of keys) {
    if (gone.length === 0 || come.length === 0) break;
    const pool = new Pool(come, keyOf);
    gone = gone.filter((item) => {
      const key = keyOf(item);
      const successor = key === '' ? undefined : pool.take(key);
      if (successor !== undefined) pairs.set(item, successor);
      return successor === undefined;
    });
    come = pool.left();
  }
  return { pairs, gone, come };
}
