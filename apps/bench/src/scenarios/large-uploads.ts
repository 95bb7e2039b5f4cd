import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { pace } from '../load/drive';
import { githubExamples } from '../load/payloads';
import { startWaybill } from '../pipelines/waybill';
import { queryNumber } from '../rig/servers';
import { memoryMb } from '../rig/usage';
import { highest, type Scenario, type Trial } from '../running/scenario';
import { REFUSED, Testbed } from '../running/testbed';

const UPLOAD_BYTES = 25_000_000;
const ANSWER_WITHIN_MS = 180_000;
const MEMORY = 'Peak memory of the receiver, MB';
const UNCLEAR = 'Uploads with no clear answer';

type Answer = 'accepted' | 'refused' | 'unclear';

function largePayload(): Buffer {
  const examples = githubExamples()
    .map(({ body }) => body.toString())
    .join();
  const copies = Math.floor(UPLOAD_BYTES / (Buffer.byteLength(examples) + 1));
  const payload = Buffer.alloc(UPLOAD_BYTES, ' ');
  payload.write(`[${Array<string>(copies).fill(examples).join()}]`);
  return payload;
}

/** A clear refusal is a problem document that says when to try again. */
function upload(url: string, key: string, body: Buffer): Promise<Answer> {
  const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
  return new Promise((resolve) => {
    const sending = request(url, { method: 'POST', headers, agent: false, timeout: ANSWER_WITHIN_MS }, (response) => {
      const judge = (document: unknown): Answer => {
        if (response.statusCode === 202) return 'accepted';
        return response.headers['retry-after'] && (document as { code?: string }).code ? 'refused' : 'unclear';
      };
      resolve(
        json(response)
          .then(judge, (): Answer => 'unclear')
          .finally(() => sending.destroy()),
      );
    });
    sending.on('error', () => resolve('unclear')).on('timeout', () => sending.destroy());
    sending.end(body);
  });
}

const uploading: Trial = {
  name: 'Waybill, 200 uploads of 25 MB',
  pipeline: 'waybill',
  seconds: 2,
  rounds: 1,
  async measure(run) {
    const testbed = await Testbed.start(run, startWaybill);
    const { pipeline, tally } = testbed;
    const body = largePayload();
    await pipeline.post('/v1/accounts', { id: 'uploads', name: 'Uploads' });
    await testbed.warmUp();

    const first = tally.events;
    const done = new AbortController();
    const small = pace(testbed.sender(), { rate: run.rate ?? 200, seconds: Infinity, signal: done.signal });
    const url = `${pipeline.receiver.url}/v1/publish/uploads/export.ready`;
    const startMs = performance.now();
    const answers = await Promise.all(
      Array.from({ length: run.size(200) }, () => upload(url, pipeline.intake.key, body)),
    );
    const seconds = (performance.now() - startMs) / 1000;
    done.abort();
    await small;
    await testbed.verify();

    const count = (answer: Answer): number => answers.filter((it) => it === answer).length;
    const stored = await queryNumber(pipeline.databaseUrl, `select count(*) from events where account_id = 'uploads'`);
    if (stored < count('accepted'))
      throw new Error(`${count('accepted')} uploads were accepted, and ${stored} stored.`);
    return {
      [MEMORY]: memoryMb(pipeline.receiver, 'VmHWM'),
      'Uploads accepted': count('accepted'),
      'Uploads clearly refused': count('refused'),
      [UNCLEAR]: count('unclear'),
      'Until the last answer, s': seconds,
      'Small events meanwhile': tally.events - first,
      ...testbed.latencyFigures([first, tally.events]),
    };
  },
};

export const largeUploads: Scenario = {
  name: 'large-uploads',
  summary: '200 uploads of 25 MB at once, while small events go on at 200 a second. Latencies are theirs.',
  trials: [uploading],
  headline: MEMORY,
  targets: [
    { name: MEMORY, value: highest(MEMORY, uploading), bound: 'under', limit: 1000 },
    { name: UNCLEAR, value: highest(UNCLEAR, uploading), bound: 'at most', limit: 0 },
    { name: 'Small events refused', value: highest(REFUSED, uploading), bound: 'at most', limit: 0 },
  ],
};
