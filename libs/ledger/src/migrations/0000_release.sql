-- One row: which release of Waybill the schema belongs to.
create table schema_release (
  only_row boolean primary key default true check (only_row),
  -- The release that last installed the SQL functions, and their hash.
  release text not null default '0.0.0',
  functions_hash text,
  -- A migration that removes something raises this, so that releases which still use it refuse to start.
  oldest_usable_release text not null default '0.0.0'
);
insert into schema_release default values;
