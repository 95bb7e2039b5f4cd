-- Whether a message waits, is on the wire or is an unresolved dead letter, and so keeps its payload past its day.
create or replace function needs_payload(state text, replays_owed smallint) returns boolean
language sql immutable parallel safe as $$
  select state not in ('delivered', 'cancelled') or replays_owed > 0
$$;
