-- What waits and what is on the wire. A message has at most one row in due and leases together.

-- A lane's memory of trouble. A healthy lane's row is never written, so it leaves no dead versions behind.
create table lanes (
  endpoint_id identifier primary key references endpoints on delete cascade,
  consecutive_failures integer not null default 0,
  transient_failures integer not null default 0,
  failing_since timestamptz,
  last_failed_message_id uuid,
  -- Not null while the breaker is open.
  next_probe_at timestamptz,
  probes integer not null default 0,
  -- The concurrency allowed while it grows back after the breaker closed.
  ramp integer,
  -- True from the breaker's closing until every scheduled retry has been brought forward.
  catching_up boolean not null default false,
  -- True from `ordered` being turned off until no message waits behind its key.
  freeing_keys boolean not null default false,
  resting_until timestamptz,
  -- When ratePerSecond next allows a request.
  next_send_at timestamptz,
  -- The last moment at which the lane's own rules are known to have held its messages back.
  unblocked_at timestamptz
) with (fillfactor = 50);
create index on lanes (catching_up) where catching_up or freeing_keys;

create table due (
  endpoint_id identifier not null,
  -- Replays and backfills, which go behind live messages.
  background boolean not null,
  due_at timestamptz not null,
  message_id uuid not null,
  event_id uuid not null,
  payload_bytes integer not null,
  attempt_count integer not null default 0,
  retries_spent smallint not null default 0,
  triggered_by text not null default 'auto',
  not_before timestamptz,
  primary key (endpoint_id, background, due_at, message_id)
) with (
  autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 2000, autovacuum_vacuum_cost_delay = 0,
  vacuum_truncate = false, vacuum_index_cleanup = on
);

-- Drawn under the lanes' locks, so that within a lane a later lease always has a higher number.
create sequence turns;

create table leases (
  endpoint_id identifier not null,
  turn bigint not null,
  message_id uuid not null,
  event_id uuid not null,
  leased_at timestamptz not null,
  payload_bytes integer not null,
  attempt_number integer not null,
  retries_spent smallint not null,
  queue_wait_ms integer,
  probe boolean not null,
  triggered_by text not null,
  worker identifier not null,
  -- Its event was erased while the request was on the wire, and the response may echo it.
  erased boolean not null default false,
  primary key (endpoint_id, turn, message_id)
) with (
  autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 2000, autovacuum_vacuum_cost_delay = 0,
  vacuum_truncate = false, vacuum_index_cleanup = on
);

-- Every unfinished message that has an ordering key. Only the first of each key is ever due.
create table key_queue (
  endpoint_id identifier not null,
  ordering_key identifier not null,
  place bigint generated always as identity,
  message_id uuid not null unique,
  primary key (endpoint_id, ordering_key, place)
) with (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 2000, vacuum_truncate = false);

-- One row for each running service, on the database's clock.
create table heartbeats (
  id identifier primary key,
  service text not null,
  started_at timestamptz not null default now(),
  seen_at timestamptz not null default now(),
  -- Since when its beats have come without a gap, which shows that the database was up meanwhile.
  steady_since timestamptz not null default now(),
  -- Raised by a worker that lost a turn's answer, so that the lost turn cannot commit late.
  epoch integer not null default 0
) with (fillfactor = 20);

-- One row for each transaction that wrote attempts, and for each that stored events. The monitor folds them into
-- rollups and deletes them together, so rollups are exact in whatever order transactions commit.
create table attempt_tallies (
  id bigint generated always as identity primary key,
  attempt_ids uuid[] compression lz4 not null,
  account_ids text[] compression lz4 not null,
  endpoint_ids text[] compression lz4 not null,
  source_ids text[] compression lz4 not null,
  event_types text[] compression lz4 not null,
  error_classes text[] compression lz4 not null,
  status_codes smallint[] compression lz4 not null,
  durations_ms integer[] compression lz4 not null,
  queue_waits_ms integer[] compression lz4 not null,
  raw_waits_ms integer[] compression lz4 not null,
  -- True where the attempt made its message a dead letter.
  dead_letters boolean[] compression lz4 not null
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);

create table event_tallies (
  id bigint generated always as identity primary key,
  event_ids uuid[] compression lz4 not null,
  account_ids text[] compression lz4 not null,
  source_ids text[] compression lz4 not null,
  event_types text[] compression lz4 not null
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
