create table events (
  id bigint generated always as identity primary key,
  account text not null,
  type text not null,
  idempotency_key text not null,
  payload bytea not null,
  received_at timestamptz not null default now(),
  unique (account, idempotency_key)
);

create table messages (
  id bigint generated always as identity primary key,
  event_id bigint not null,
  endpoint integer not null,
  state text not null default 'pending',
  attempt_count integer not null default 0
) with (fillfactor = 80);
create index on messages (event_id);

create table attempts (
  id bigint generated always as identity primary key,
  message_id bigint not null,
  endpoint integer not null,
  started_at timestamptz not null,
  duration_ms integer not null,
  status_code smallint,
  response text not null
);
create index on attempts (message_id);
create index on attempts (endpoint, id);
