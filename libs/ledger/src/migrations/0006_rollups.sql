-- History that outlives the log, and the monitor's notes on what it must still remove.

create table hour_rollups (
  dimension identifier not null
    check (dimension in ('platform', 'endpoint', 'source', 'event_type', 'account_event_type')),
  -- The endpoint, source or event type. Empty for the platform.
  key identifier not null,
  -- Empty where the row covers every account.
  account_id identifier not null,
  at timestamptz not null,
  events integer not null,
  -- An interrupted attempt says nothing about its endpoint, so it is counted apart from these.
  attempts integer not null,
  ok integer not null,
  answered integer not null,
  interrupted integer not null,
  dead_letters integer not null,
  last_event_at timestamptz,
  last_ok_at timestamptz,
  -- A count for each error class that occurred.
  errors jsonb not null,
  -- Histograms: a count for each bucket, without the empty ones at the end.
  durations integer[] not null,
  queue_waits integer[] not null,
  raw_waits integer[] not null,
  primary key (dimension, key, account_id, at)
) with (fillfactor = 70);
create index on hour_rollups (dimension, at);
create index on hour_rollups (account_id, dimension, at);

create table minute_rollups (
  like hour_rollups including constraints,
  primary key (dimension, key, account_id, at)
) with (fillfactor = 70);
create index on minute_rollups (dimension, at);

-- Messages that were still waiting when they passed their retention, by the batch in which they were removed.
create table expirations (
  id uuid primary key,
  account_id identifier not null,
  endpoint_id identifier not null,
  messages integer not null,
  example_message_id uuid not null
);

-- Blobs whose payload rows are gone. Listed in the same transaction, so that a crash leaves no blob behind.
create table discarded_blobs (
  blob_key text primary key
);

-- One row: the event ids below which retention is removing payloads, and everything else.
create table retention_horizons (
  only_row boolean primary key default true check (only_row),
  payloads uuid not null default '00000000-0000-0000-0000-000000000000',
  log uuid not null default '00000000-0000-0000-0000-000000000000'
);
insert into retention_horizons default values;
