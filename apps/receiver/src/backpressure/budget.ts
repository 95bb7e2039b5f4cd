/** A limited amount that senders share. None may hold more than half, so that a flood leaves room for the others. */
export class Budget {
  used = 0;
  private readonly shares = new Map<string, number>();

  constructor(private readonly total: number) {}

  /** Which bound the amount would pass, if any. */
  shortage(sender: string, amount: number): 'share' | 'total' | undefined {
    if ((this.shares.get(sender) ?? 0) + amount > this.total / 2) return 'share';
    return this.used + amount > this.total ? 'total' : undefined;
  }

  /** A negative amount gives back. */
  add(sender: string, amount: number): void {
    const share = (this.shares.get(sender) ?? 0) + amount;
    if (share === 0) this.shares.delete(sender);
    else this.shares.set(sender, share);
    this.used += amount;
  }
}
