-- The row of `due` that goes out while the breaker is open: an untried message, else a replay, else the retry that is
-- nearest. Backoff does not bind a probe, but Retry-After does.
create or replace function choose_probe(p_endpoint_id text, p_now timestamptz) returns tid language plpgsql stable as $$
begin
  return coalesce(
    (select due_row from (
      select ctid as due_row, attempt_count from due
      where endpoint_id = p_endpoint_id and not background and due_at <= p_now order by due_at, message_id limit 10000
    ) as oldest where attempt_count = 0 limit 1),
    (select ctid from due where endpoint_id = p_endpoint_id and background and due_at <= p_now order by due_at limit 1),
    (select ctid from due
     where endpoint_id = p_endpoint_id and not background and (not_before is null or not_before <= p_now)
     order by due_at limit 1)
  );
end $$;
