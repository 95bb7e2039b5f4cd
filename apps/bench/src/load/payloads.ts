import { createHash, hash } from 'node:crypto';
import { readFileSync } from 'node:fs';

/** JSON objects less their opening brace, for which each event's stamp stands in. */
export type Payloads = readonly Buffer[];

export const STAMP = { prefix: '{"n":"', digits: 10, suffix: '",' };
export const STAMP_BYTES = STAMP.prefix.length + STAMP.digits + STAMP.suffix.length;
export const MASKED_PATHS = ['customer.email', 'customer.phone', 'items.*.serial'];

/** Opens every payload with its event's number, by which consumers know it whatever pipeline carried it. */
export function stamp(event: number): string {
  return STAMP.prefix + String(event).padStart(STAMP.digits, '0') + STAMP.suffix;
}

export function readStamp(body: Buffer): number {
  return Number(body.toString('latin1', STAMP.prefix.length, STAMP.prefix.length + STAMP.digits));
}

export function payloadOf(payloads: Payloads, event: number): Buffer {
  return payloads[event % payloads.length] as Buffer;
}

/** Invoices of exactly 1,024 bytes once stamped. */
export function invoicePayloads(): Payloads {
  return Array.from({ length: 101 }, (_, index) => {
    const token = (field: string, length: number): string => hash('sha256', `${index} ${field}`).slice(0, length);
    const amount = (field: string): number => parseInt(token(field, 4), 16);
    const invoice = {
      id: `in_${token('id', 24)}`,
      status: 'paid',
      currency: ['eur', 'usd', 'gbp'][index % 3],
      total: amount('total'),
      paidAt: new Date(Date.UTC(2030, 0, 1) + amount('time') * 1000).toISOString(),
      customer: {
        id: `cus_${token('customer', 14)}`,
        email: `billing-${token('email', 6)}@example.com`,
        phone: `+1 555 01${index % 100}`,
        address: { line1: `${amount('street')} Harbour Street`, city: 'Portsmouth', country: 'US' },
      },
      items: ['Team plan, monthly', 'Additional seats', 'Priority support'].map((description) => ({
        id: `li_${token(description, 24)}`,
        description,
        serial: token(`serial of ${description}`, 16),
        quantity: 1 + (index % 9),
        amount: amount(description),
      })),
      receiptUrl: 'https://billing.example.com/receipts/',
    };
    const missing = 1024 - (STAMP_BYTES + JSON.stringify(invoice).length - 1);
    invoice.receiptUrl += createHash('shake256', { outputLength: missing })
      .update(invoice.id)
      .digest('base64url')
      .slice(0, missing);
    return Buffer.from(JSON.stringify(invoice).slice(1));
  });
}

/** The payloads that GitHub's documentation gives as examples. */
export function githubExamples(): { type: string; body: Buffer }[] {
  const file = require.resolve('@octokit/webhooks-examples');
  const kinds = JSON.parse(readFileSync(file, 'utf8')) as { name: string; examples: object[] }[];
  return kinds.flatMap(({ name, examples }) =>
    examples.map((it) => ({ type: name, body: Buffer.from(JSON.stringify(it)) })),
  );
}

export function githubPayloads(): Payloads {
  return githubExamples().map(({ body }) => body.subarray(1));
}
