// `npm start`: sets up a fresh clone, then runs `waybill start` with the arguments given.
import { setUp } from './setup.mjs';

setUp();

// In this process, so that every signal reaches Waybill and none can leave it behind as an orphan.
process.argv.splice(2, 0, 'start');
await import('../bin/waybill.js');
