import { HOUR_MS, SECOND_MS } from '@waybill/domain';
import { asDuration, asInteger, Setting } from '@waybill/service';

export class ReceiverSettings {
  @Setting(
    'WAYBILL_MAX_INFLIGHT_REQUESTS',
    'How many requests one receiver works on at once. One source or account may take half.',
    asInteger(2, 1_000_000),
  )
  readonly maxInFlightRequests: number = 4096;

  @Setting(
    'WAYBILL_MAX_INFLIGHT_BYTES',
    'How many bytes of bodies over 64 KiB one receiver holds at once. One source or account may take half, and always one payload of the largest size.',
    asInteger(2, 2 ** 40),
  )
  readonly maxInFlightBytes: number = 256 * 1024 * 1024;

  @Setting(
    'WAYBILL_UPLOAD_STALL_TIMEOUT',
    'How long an event being uploaded may take over each 16 KiB.',
    asDuration({ minMs: 100, maxMs: HOUR_MS }),
  )
  readonly uploadStallMs: number = 15 * SECOND_MS;
}
