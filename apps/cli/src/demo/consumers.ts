import { setTimeout as delay } from 'node:timers/promises';
import { MINUTE_MS } from '@waybill/domain';
import type { Answer, Delivery } from '../listening/local-server';
import { CAST } from './cast';
import type { DemoClock } from './demo-clock';

/** Long enough for the worker to have started whatever was due. */
const QUIET_MS = 20;

/** Plays the cast. Each character listens at the path of its endpoint's id. */
export class Consumers {
  private answering = 0;
  private begun = 0;

  constructor(private readonly clock: DemoClock) {}

  async answer({ path }: Delivery): Promise<Answer> {
    const character = CAST.find(({ endpoint }) => path === `/${endpoint.id}`);
    if (!character) return { status: 404 };
    const { afterMs, ...answer } = character.respond(this.clock.behindMs / MINUTE_MS);
    this.begun++;
    this.answering++;
    await delay(afterMs);
    this.answering--;
    return answer;
  }

  /** Were the clock moved under a waiting message, Waybill would seem to have kept it waiting. */
  async quiet(): Promise<void> {
    let begunBefore;
    do {
      begunBefore = this.answering > 0 ? -1 : this.begun;
      await delay(QUIET_MS);
    } while (begunBefore !== this.begun);
  }
}
