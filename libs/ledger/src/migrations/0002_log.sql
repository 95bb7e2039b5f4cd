-- What happened. Ids are UUIDv7, and each table has one partition for each UTC day of its ids.
-- There are no foreign keys: the tables are dropped by the day, on different schedules.

create table events (
  id uuid primary key,
  account_id identifier not null,
  source_id identifier,
  type identifier not null,
  version text,
  idempotency_key text,
  ordering_key text,
  content_type text,
  -- The provider's descriptive headers as JSON, passed on with each delivery.
  headers text,
  -- How the sender proved itself: `signature`, `token`, `amqp` or `key:NAME`.
  authentication text not null,
  -- Why it was not simply fanned out: `unlisted_type`, or `schema: ` and what is wrong.
  remark text,
  traceparent text,
  payload_sha256 bytea not null,
  payload_bytes integer not null,
  erased_at timestamptz
) partition by range (id);
create index on events (account_id, id);
create index on events (type, id);
create index on events (source_id, id) where source_id is not null;

create table payloads (
  event_id uuid primary key,
  -- The exact bytes, or null when they are in the blob store. Encrypted where key_id is set.
  body bytea compression lz4,
  key_id integer,
  -- The masked view where a mask applied, unless it is in the blob store too.
  masked_view bytea compression lz4,
  -- The paths that were masked at receipt, so that a response which echoes their values is masked too.
  masked_paths text[],
  blob_key text
) partition by range (event_id);
-- What fits on a page once compressed stays in its row, which spares a table and an index on every write and read.
alter table payloads alter body set storage main, alter masked_view set storage main;

-- Payloads that outlive their day because a message still needs them.
create table kept_payloads (like payloads including all);

create view all_payloads as table payloads union all table kept_payloads;

create table messages (
  id uuid primary key,
  event_id uuid not null,
  account_id identifier not null,
  endpoint_id identifier not null,
  event_type identifier not null,
  payload_version text,
  -- Set only when the endpoint was `ordered` at receipt.
  ordering_key identifier,
  -- `processing` is never stored: it is a row in leases.
  state text not null check (state in ('pending', 'retrying', 'held', 'delivered', 'exhausted', 'failed', 'cancelled')),
  -- Indexed in place of state, so that the common step from pending to delivered touches no index.
  unusual_state text generated always as (nullif(nullif(state, 'pending'), 'delivered')) stored,
  terminal_reason text,
  attempt_count integer not null default 0,
  retries_spent smallint not null default 0,
  interruptions smallint not null default 0,
  replays_owed smallint not null default 0,
  backfilled boolean not null default false,
  brought_forward boolean not null default false,
  -- When its row in `due` is due; null when it has none coming, or waits behind its ordering key.
  next_attempt_at timestamptz,
  -- When the schedule wants the next try, which a replay in between does not change.
  retry_at timestamptz,
  -- The endpoint's Retry-After, which binds probes too.
  not_before timestamptz,
  last_duration_ms integer,
  last_status_code smallint,
  last_error_class text
) partition by range (id);
create index on messages (event_id);
create index on messages (endpoint_id, id);
create index on messages (account_id, id);
create index on messages (event_type, id);
create index on messages (unusual_state, id) where unusual_state is not null;
create index on messages (endpoint_id, unusual_state, id) where unusual_state is not null;
create index on messages (account_id, unusual_state, id) where unusual_state is not null;

-- An attempt's id holds the millisecond at which it started.
create table attempts (
  id uuid primary key,
  message_id uuid not null,
  account_id identifier not null,
  endpoint_id identifier not null,
  attempt_number integer not null,
  duration_ms integer not null,
  -- First attempts only: from acceptance to the start, and that less the time the lane's own rules held it.
  raw_wait_ms integer,
  queue_wait_ms integer,
  status_code smallint,
  probe boolean not null,
  triggered_by text not null check (triggered_by in ('auto', 'manual_replay', 'backfill')),
  worker text not null,
  error_class text,
  error_detail text,
  -- The names of the endpoint's own headers. The rest of the request's headers follow from the event.
  header_names text,
  response_body bytea
) partition by range (id);
create index on attempts (message_id);
create index on attempts (endpoint_id, id);
create index on attempts (account_id, id);
create index on attempts (error_class, id) where error_class is not null;
create index on attempts (endpoint_id, error_class, id) where error_class is not null;
create index on attempts (account_id, error_class, id) where error_class is not null;

-- hash is the first 16 bytes of the key's SHA-256; scope is `ACCOUNT` or `ACCOUNT:SOURCE`.
create table idempotency_keys (
  hash uuid not null,
  scope identifier not null,
  event_id uuid not null,
  primary key (hash, scope)
);

create table duplicates (
  event_id uuid primary key,
  count integer not null,
  last_at timestamptz not null
);
