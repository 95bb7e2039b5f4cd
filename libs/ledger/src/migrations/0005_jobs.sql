-- Work that the status API starts and that outlasts its request.

create table jobs (
  id uuid primary key,
  kind text not null check (kind in ('recover', 'backfill')),
  account_id identifier not null references accounts on delete cascade,
  -- No foreign key: the record of a job outlives its endpoint.
  endpoint_id identifier not null,
  state text not null default 'running' check (state in ('running', 'done', 'cancelled')),
  actor text not null,
  reason text not null,
  since timestamptz not null,
  until timestamptz not null,
  -- The last message or event looked at. It commits with its batch, so any process can carry on from it.
  cursor uuid not null,
  total integer not null,
  queued integer not null default 0,
  expired integer not null default 0,
  finished_at timestamptz
);
create index on jobs (account_id, id);
create index on jobs (endpoint_id, id);
create unique index on jobs (endpoint_id, kind) where state = 'running';

-- Token buckets that every process shares. A bucket is the moment at which it will be full again.
create table allowances (
  account_id identifier not null references accounts on delete cascade,
  kind text not null,
  full_at timestamptz not null,
  primary key (account_id, kind)
);

-- Deleted accounts whose log the monitor has yet to erase. Until it has, the log is hidden and the id is not free.
create table account_erasures (
  account_id identifier primary key,
  endpoint_ids text[] not null,
  source_ids text[] not null,
  deleted_at timestamptz not null
);

create index on accounts (id) where internal;
