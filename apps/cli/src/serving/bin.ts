import { resolve } from 'node:path';

/** The `waybill` command, as seen from this file's place in dist. */
export const BIN = resolve(__dirname, '../../../../../bin/waybill.js');
