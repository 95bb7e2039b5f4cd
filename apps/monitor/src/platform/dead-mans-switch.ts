import { Injectable } from '@nestjs/common';
import { watchTiming } from '@waybill/domain';
import { Egress, prepareTarget, type Target } from '@waybill/egress';
import { Log } from '@waybill/service';
import { MonitorSettings } from '../monitor.settings';

/** Calls the heartbeat URL, so that an outside service notices when the calls stop, whatever stopped them. */
@Injectable()
export class DeadMansSwitch {
  private readonly target: Target | undefined;
  private readonly restMs: number;
  private calledAtMs = -Infinity;
  private isCalling = false;

  constructor(
    private readonly egress: Egress,
    private readonly log: Log,
    { heartbeatUrl, statusIntervalMs }: MonitorSettings,
  ) {
    this.target = heartbeatUrl ? prepareTarget({ url: heartbeatUrl, reach: 'private' }) : undefined;
    this.restMs = statusIntervalMs - watchTiming(statusIntervalMs).tickMs;
  }

  /** Says that the whole path has just been seen to work. It has no timer of its own that could outlive that. */
  hold(): void {
    if (!this.target || this.isCalling || performance.now() - this.calledAtMs < this.restMs) return;
    this.calledAtMs = performance.now();
    this.isCalling = true;
    void this.egress.send({ target: this.target, method: 'GET' }).then(({ errorClass, statusCode }) => {
      this.isCalling = false;
      if (errorClass) this.log.warn({ errorClass, statusCode }, 'The heartbeat URL could not be called');
    });
  }
}
