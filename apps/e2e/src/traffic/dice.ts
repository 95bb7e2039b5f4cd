import { createHash } from 'node:crypto';

/** Each answer follows from the seed and the question alone, so a run's timing cannot change its plan. */
export class Dice {
  constructor(private readonly seed: number) {}

  /** From 0, and below 1. */
  fraction(question: string): number {
    return createHash('sha256').update(`${this.seed}:${question}`).digest().readUInt32BE() / 2 ** 32;
  }

  between(question: string, low: number, high: number): number {
    return Math.floor(low + this.fraction(question) * (high - low));
  }

  pick<Item>(question: string, items: readonly Item[]): Item {
    return items[this.between(question, 0, items.length)] as Item;
  }

  shuffle<Item>(question: string, items: readonly Item[]): Item[] {
    return items
      .map((item, index) => ({ item, rank: this.fraction(`${question}:${index}`) }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ item }) => item);
  }
}
