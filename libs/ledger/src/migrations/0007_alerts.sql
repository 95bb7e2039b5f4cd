-- Which monitor leads, what is wrong, who has yet to be told, and what the public page says.

-- A row rather than a session lock, which a connection pooler would not keep. On the database's clock.
create table monitor_lease (
  only_row boolean primary key default true check (only_row),
  holder text,
  renewed_at timestamptz not null default now(),
  -- The id of the next database_down alert. Monitors read it beforehand, since they cannot agree on one then.
  outage_id uuid not null default gen_random_uuid(),
  installed_at timestamptz not null default now()
) with (fillfactor = 10);
insert into monitor_lease default values;

create table alerts (
  id uuid primary key,
  rule text not null,
  -- Null where the alert is about the platform.
  account_id identifier references accounts on delete cascade,
  endpoint_id identifier,
  source_id identifier,
  summary text not null,
  example_message_id uuid,
  -- What it makes of the public page. Null for all but Waybill's own failures.
  severity text check (severity in ('degraded', 'outage')),
  -- What was usual when it opened. Measured again, the trouble itself would come to look usual.
  baseline double precision,
  opened_at timestamptz(3) not null,
  -- Since when its condition has been absent, while it waits to see that this lasts.
  clear_since timestamptz,
  resolved_at timestamptz
);
create unique index alerts_open_once on alerts (rule, endpoint_id, source_id, account_id) nulls not distinct
  where resolved_at is null;
create index on alerts (opened_at, id);
create index on alerts (account_id, opened_at, id);
create index on alerts (endpoint_id, opened_at, id);

-- Runs of ten failures or more that a success has ended, until a monitor has looked at them.
create table ended_streaks (
  id bigint generated always as identity primary key,
  endpoint_id identifier not null,
  failures integer not null,
  last_failed_message_id uuid
);

-- The outbox. A row is written with the change that it announces, and deleted once it is sent or given up.
create table alert_notifications (
  id bigint generated always as identity primary key,
  alert_id uuid not null references alerts on delete cascade,
  type text not null check (type in ('alert.opened', 'alert.resolved')),
  -- The account whose owner is told, or '' for the operator.
  recipient identifier not null,
  channel text not null check (channel in ('webhook', 'mail')),
  tries integer not null default 0,
  due_at timestamptz not null,
  unique (alert_id, recipient, channel, type)
);
create index on alert_notifications (recipient, channel, id);

-- How much of its rate limit an account has used: the moment at which its allowance is whole again.
create table alert_allowances (
  account_id identifier references accounts on delete cascade,
  kind text check (kind in ('webhook', 'mail', 'confirmation')),
  whole_at timestamptz not null,
  primary key (account_id, kind)
);

-- The link that was last mailed to an address set in the portal.
create table mail_confirmations (
  account_id identifier primary key references accounts on delete cascade,
  email text not null,
  token_hash bytea not null unique
);
create index accounts_awaiting_confirmation on accounts (id) where not owner_email_confirmed;

-- An incident has the id of the alert that began it.
create table incidents (
  id uuid primary key,
  -- The worst that it got, and the rule that made it so.
  severity text not null check (severity in ('degraded', 'outage')),
  rule text not null,
  opened_at timestamptz(3) not null,
  resolved_at timestamptz
);
create unique index incidents_open_once on incidents ((true)) where resolved_at is null;

create table incident_notes (
  id uuid primary key,
  incident_id uuid not null references incidents on delete cascade,
  text text not null,
  author text not null,
  at timestamptz not null
);
create index on incident_notes (incident_id, id);
