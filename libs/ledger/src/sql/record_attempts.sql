-- Ends leases: writes each attempt with its message's new state, its next retry and its lane's health.
-- An attempt whose lease is gone is passed over, so a worker that was given up for dead overwrites nothing.
-- The caller holds the lanes' locks. Returns the messages whose attempts were written.
create or replace function record_attempts(p_now timestamptz, p_worker text, p_attempts json) returns uuid[]
language plpgsql as $$
declare
  c_most_interruptions constant integer := 10;
  v_recorded uuid[];
  v_unsettled uuid[];
  v_troubled json;
  v_message uuid;
begin
  -- The hot tables swing between empty and huge, so no plan may hang on their statistics. A lateral subquery with a
  -- limit, and `= any (array[…])` in place of `=`, leave the planner nothing but a lookup for each row.
  with ended as materialized (
    select a.*, l.ctid as lease_row, l.attempt_number, l.queue_wait_ms, l.probe, l.triggered_by, l.erased,
      l.triggered_by = 'manual_replay' as replay
    from json_to_recordset(p_attempts) as a (
      id uuid, endpoint text, turn bigint, message uuid, source text, verdict text, duration_ms integer,
      status smallint, error_class text, error_detail text, header_names text, response text,
      retry_at timestamptz, not_before timestamptz, rest_until timestamptz
    )
    cross join lateral (
      select ctid, * from leases where endpoint_id = a.endpoint and turn = a.turn and message_id = a.message limit 1
    ) as l
  ), released as (
    delete from leases where ctid = any (array(select lease_row from ended))
  ), changed as (
    update messages m set
      (state, terminal_reason, retry_at, not_before, retries_spent) = (
        select next.state,
          case when next.state = 'delivered' then null
            when next.state = m.state or next.state = 'retrying' then m.terminal_reason
            when a.verdict = 'failed' then 'permanent_status'
            when a.verdict = 'exhausted' then 'retries_exhausted'
            else 'interrupted_too_often' end,
          case when next.state not in ('retrying', 'held') then null
            when a.replay then greatest(m.retry_at, a.not_before) else a.retry_at end,
          case when next.state in ('retrying', 'held') then greatest(m.not_before, a.not_before) end,
          m.retries_spent + (a.verdict = 'retry' and not a.probe and not a.replay)::integer
        from (select case
          when a.verdict = 'delivered' then 'delivered'
          -- A failed replay changes nothing, nor does a failure undo a hold or a cancellation made meanwhile.
          when a.replay or m.state not in ('pending', 'retrying') then m.state
          when a.verdict in ('exhausted', 'failed') then a.verdict
          when a.verdict = 'interrupted' and m.interruptions + 1 >= c_most_interruptions then 'exhausted'
          else 'retrying' end) as next (state)
      ),
      replays_owed = greatest(0, m.replays_owed - (
        a.replay and (a.verdict <> 'interrupted' or m.interruptions + 1 >= c_most_interruptions))::integer),
      interruptions = m.interruptions + (a.verdict = 'interrupted')::integer,
      attempt_count = a.attempt_number,
      next_attempt_at = null,
      last_duration_ms = a.duration_ms, last_status_code = a.status, last_error_class = a.error_class
    from ended a where m.id = any (array[a.message])
    returning a.*, m.account_id, m.event_type,
      case when a.queue_wait_ms is not null then milliseconds_between(uuid_time(m.id), uuid_time(a.id)) end as raw_wait_ms,
      m.state in ('exhausted', 'failed') and not a.replay as dead_letter,
      m.state <> 'delivered' or m.replays_owed > 0 or m.ordering_key is not null as unsettled
  ), logged as (
    insert into attempts (id, message_id, account_id, endpoint_id, attempt_number, duration_ms, raw_wait_ms,
      queue_wait_ms, status_code, probe, triggered_by, worker, error_class, error_detail, header_names, response_body)
    select id, message, account_id, endpoint, attempt_number, duration_ms, raw_wait_ms,
      queue_wait_ms, status, probe, triggered_by, p_worker, error_class,
      case when not erased then error_detail end, header_names, case when not erased then decode(response, 'base64') end
    from changed
  ), tallied as (
    insert into attempt_tallies (attempt_ids, account_ids, endpoint_ids, source_ids, event_types, error_classes,
      status_codes, durations_ms, queue_waits_ms, raw_waits_ms, dead_letters)
    select array_agg(id), array_agg(account_id::text), array_agg(endpoint), array_agg(source), array_agg(event_type::text),
      array_agg(error_class), array_agg(status), array_agg(duration_ms), array_agg(queue_wait_ms),
      array_agg(raw_wait_ms), array_agg(dead_letter)
    from changed having count(*) > 0
  ), troubled as (
    select endpoint from changed where verdict <> 'interrupted' group by endpoint
    having bool_or(verdict <> 'delivered') or (
      select consecutive_failures > 0 or ramp is not null from lanes where endpoint_id = endpoint)
  )
  select array_agg(message), array_agg(message) filter (where unsettled),
    json_agg(json_build_object('id', id, 'endpoint', endpoint, 'message', message, 'verdict', verdict, 'probe', probe,
      'status', status, 'rest_until', rest_until)) filter (where verdict <> 'interrupted' and endpoint in (select endpoint from troubled))
  into v_recorded, v_unsettled, v_troubled from changed;

  foreach v_message in array coalesce(v_unsettled, '{}') loop
    perform schedule_message(v_message, p_now);
  end loop;
  if v_troubled is not null then perform track_lane_health(p_now, v_troubled); end if;
  return coalesce(v_recorded, '{}');
end $$;
