-- What operators and consumers set up. Columns named sealed_* hold ciphertext from the key ring.

create domain identifier as text collate "C";

-- Caches compare revisions. One sequence serves all, so that a re-created id never repeats an old revision.
create sequence revisions;

-- One row: the revision of what every account shares, which is the API keys and the event catalog.
create table shared_revision (
  only_row boolean primary key default true check (only_row),
  revision bigint not null default nextval('revisions')
);
insert into shared_revision default values;

create table accounts (
  id identifier primary key,
  name text not null,
  internal boolean not null default false,
  owner_email text,
  -- False while an address that was set in the portal awaits its confirmation link.
  owner_email_confirmed boolean not null default true,
  sealed_alert_url bytea,
  sealed_alert_secret bytea,
  -- A URL set in the portal never has an internal account's right to private addresses.
  alert_url_from_portal boolean not null default false,
  masked_paths text[] not null default '{}',
  max_backlog integer,
  -- Covers the account's endpoints and sources too.
  revision bigint not null default nextval('revisions'),
  created_at timestamptz(3) not null default now()
);

create table endpoints (
  id identifier primary key,
  account_id identifier not null references accounts on delete cascade,
  description text,
  host text not null,
  -- EndpointSecrets as JSON: the URL, signing secrets, custom headers and TLS material.
  sealed_secrets bytea not null,
  url_from_portal boolean not null default false,
  -- Empty lists mean all types, and all origins.
  event_types text[] not null default '{}',
  sources text[] not null default '{}',
  -- JSON as text: jsonb would reorder it and refuse \u0000.
  filter text,
  max_concurrency integer not null default 10,
  rate_per_second double precision,
  connect_timeout_ms integer not null default 5000,
  timeout_ms integer not null default 15000,
  retry_schedule integer[] not null default '{5,30,300,1800,7200,18000,36000,50400,72000,86400}',
  permanent_statuses integer[] not null default '{413,415,422}',
  breaker_threshold integer not null default 10,
  ordered boolean not null default false,
  state text not null default 'active' check (state in ('active', 'paused', 'disabled')),
  state_reason text,
  revision bigint not null default nextval('revisions'),
  created_at timestamptz(3) not null default now()
);
create index on endpoints (account_id);

create table sources (
  id identifier primary key,
  account_id identifier not null references accounts on delete cascade,
  provider text not null,
  -- SourceSecrets as JSON: the secrets, and the options, which may hold a token.
  sealed_secrets bytea not null,
  tolerance_seconds integer,
  event_types text[] not null default '{}',
  owner text,
  objective jsonb,
  created_at timestamptz(3) not null default now()
);
create index on sources (account_id);

create table event_types (
  name identifier primary key,
  description text,
  owner text,
  effect text,
  masked_paths text[] not null default '{}',
  -- EventTypeVersion[] as JSON.
  versions text not null default '[]',
  created_at timestamptz(3) not null default now()
);

create table api_keys (
  id identifier primary key,
  name text not null,
  role text not null check (role in ('operator', 'application', 'publisher', 'viewer')),
  -- Null is every account. An empty list is none, so that deleting a key's last account never widens it.
  accounts jsonb,
  key_hash bytea not null unique,
  created_at timestamptz(3) not null default now()
);

-- Portal tokens and console sessions.
create table tokens (
  id identifier primary key,
  kind text not null check (kind in ('portal', 'session')),
  token_hash bytea not null unique,
  account_id identifier references accounts on delete cascade,
  -- The key that a session stands for; null for WAYBILL_OPERATOR_KEY.
  key_id identifier references api_keys on delete cascade,
  actor text not null,
  expires_at timestamptz not null,
  created_at timestamptz(3) not null default now()
);
create index on tokens (account_id);

-- Every encryption key that something stored may still need.
create table encryption_keys (
  id integer primary key,
  last_primary_at timestamptz not null default now()
);

create table audit (
  id uuid primary key,
  at timestamptz not null,
  action text not null,
  actor text not null,
  reason text,
  target identifier not null,
  account_id identifier,
  detail jsonb
);
create index on audit (target, id);
create index on audit (account_id, id);
