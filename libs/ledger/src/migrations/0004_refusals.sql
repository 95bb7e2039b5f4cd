-- Requests that a source's route refused: never a body or a signature. Both tables are bounded, whatever a flood sends.

-- The newest few of each source. The id holds the time.
create table refusals (
  id uuid primary key,
  source_id identifier not null references sources on delete cascade,
  status smallint not null,
  code text not null,
  cause text not null
);
create index on refusals (source_id, id);

create table refusal_counts (
  source_id identifier not null references sources on delete cascade,
  minute timestamptz not null,
  code text not null,
  status smallint not null,
  count integer not null,
  primary key (source_id, minute, code, status)
);
create index on refusal_counts (minute);
