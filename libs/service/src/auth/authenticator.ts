import { createHmac } from 'node:crypto';
import type { Clock, KeyRole } from '@waybill/domain';
import type { Queryable } from '@waybill/ledger';
import { type Actor, OPERATOR, unauthorized } from './actor';
import { hashSecret, hexHashOfSecret } from './credentials';

interface Token {
  id: string;
  kind: 'portal' | 'session';
  accountId: string;
  actor: string;
}

interface Credential {
  key: { keyId: string; name: string; role: KeyRole; accounts: string[] | null } | null;
  token: Token | null;
}

const FIND_CREDENTIAL = `
  with token as (
    select * from tokens
    where expires_at > $3
      and (token_hash = $1 and (kind = 'portal' or key_id is not null) or token_hash = $2))
  select
    (select json_build_object('id', id, 'kind', kind, 'accountId', account_id, 'actor', actor) from token) as token,
    (select json_build_object('keyId', id, 'name', name, 'role', role, 'accounts', accounts)
       from api_keys where key_hash = $1 or id = (select key_id from token)) as key`;

export class Authenticator {
  readonly #operatorKeyHash: string;

  constructor(
    private readonly db: Queryable,
    private readonly clock: Clock,
    operatorKey: string,
  ) {
    this.#operatorKeyHash = hexHashOfSecret(operatorKey);
  }

  /** How long two hashes take to compare says nothing of the key. */
  isOperatorKey(hexHash: string): boolean {
    return hexHash === this.#operatorKeyHash;
  }

  /** What to store of a console session. One of WAYBILL_OPERATOR_KEY is bound to that key, and ends when it changes. */
  sessionHash(token: string, { keyId }: Actor): Buffer<ArrayBuffer> {
    return keyId ? hashSecret(token) : createHmac('sha256', this.#operatorKeyHash).update(token).digest();
  }

  /** Asks the database every time, so that a revocation holds at once. The operator's key alone works without it. */
  async authenticate(secret: string | undefined): Promise<Actor> {
    if (secret === undefined) throw unauthorized();
    if (this.isOperatorKey(hexHashOfSecret(secret))) return OPERATOR;

    const values = [hashSecret(secret), this.sessionHash(secret, OPERATOR), new Date(this.clock.now())];
    const [found] = await this.db.query<Credential>(FIND_CREDENTIAL, values);
    const { key, token } = found ?? {};
    if (token?.kind === 'portal') {
      return { name: token.actor, role: 'portal', accounts: [token.accountId], tokenId: token.id };
    }
    if (token) return { ...(key ?? OPERATOR), tokenId: token.id };
    if (!key) throw unauthorized();
    return key;
  }
}
