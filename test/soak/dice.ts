import fc from 'fast-check';

const BATCH = 4096;

/** Seeded choices. */
export class Dice {
  private numbers: number[] = [];

  constructor(private seed: number) {}

  below(limit: number): number {
    if (this.numbers.length === 0) {
      this.numbers = fc.sample(fc.noBias(fc.nat()), { seed: this.seed, numRuns: BATCH });
      this.seed = this.numbers.pop() as number;
    }
    return (this.numbers.pop() as number) % limit;
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)] as Item;
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const keyed = items.map((item) => ({ item, key: this.below(2 ** 30) }));
    return keyed.sort((left, right) => left.key - right.key).map(({ item }) => item);
  }

  /** Dice for one client, whose choices then do not depend on the others' timing. */
  split(): Dice {
    return new Dice(this.below(2 ** 30));
  }
}
