-- Leases what each lane's rules allow. Concurrency, rate, rest and breaker are all decided here, under the lanes'
-- locks, so they are exact for any number of workers.
--
-- The worker's marks say where a lane's live rows begin. Without them, a transaction held open anywhere in the
-- database would make every turn wade through the dead rows that vacuum may not remove.
create or replace function lease_messages(
  p_now timestamptz, p_worker text, p_lanes json, p_large_bytes integer, p_byte_rooms bigint[],
  out o_lanes json, out o_leases leases[]
) language plpgsql as $$
declare
  -- A turn that comes this late still gets the requests it missed. The spacing is stretched to match, so that no
  -- second holds more than the rate.
  c_rate_slack constant interval := '20 milliseconds';
  c_rate_stretch constant float8 := 1.02;
  v_turn bigint := nextval('turns');
begin
  with lane as materialized (
    select w.id, w.place, w.quota, w.slow is true as slow, e.revision, e.rate_per_second,
      l.catching_up or l.freeing_keys as unfinished,
      e.ordered, e.state = 'active' as active, l.next_probe_at is not null as probing, live.oldest_turn, rules.*,
      to_timestamp(w.live_mark / 1000) as live_mark, to_timestamp(w.background_mark / 1000) as background_mark,
      live.count + w.ended >= rules.most as was_full, l.unblocked_at,
      case when e.state <> 'active' or rules.opens_at > p_now then 0 else greatest(0, least(
        rules.most - live.count,
        floor(date_part('epoch', p_now - rules.paced_from) * e.rate_per_second / c_rate_stretch) + 1
      ))::integer end as free
    from json_to_recordset(p_lanes) as w (
      id text, place integer, quota integer, slow boolean, ended integer,
      lease_mark bigint, live_mark float8, background_mark float8
    )
    cross join lateral (
      select revision, state, max_concurrency, rate_per_second, ordered from endpoints where id = w.id limit 1
    ) as e
    cross join lateral (select * from lanes where endpoint_id = w.id limit 1) as l
    cross join lateral (
      select count(*), min(turn) as oldest_turn from (
        select turn from leases
        -- A mark ahead of the sequence comes from before a failover that lost commits.
        where endpoint_id = w.id and turn >= case when w.lease_mark < v_turn then w.lease_mark else 0 end offset 0
      ) as held
    ) as live
    cross join lateral (select
      case when l.next_probe_at is not null then 1 else least(e.max_concurrency, l.ramp) end as most,
      greatest(l.next_probe_at, l.resting_until, case when e.rate_per_second is not null then l.next_send_at end) as opens_at,
      greatest(l.next_send_at, p_now - c_rate_slack) as paced_from
    ) as rules
  ), candidate as materialized (
    -- One more than the quota, to learn whether the lane has more to give.
    select lane.*, d.*, 1 + lane.slow::integer + 2 * (d.payload_bytes > p_large_bytes)::integer as pool
    from lane left join lateral (
      select *, row_number() over () as rank from (
        (select ctid as due_row, due.* from due
         where not lane.probing and endpoint_id = lane.id and not background and due_at between lane.live_mark and p_now
         order by due_at, message_id)
        union all
        (select ctid, due.* from due
         where not lane.probing and endpoint_id = lane.id and background and due_at between lane.background_mark and p_now
         order by due_at, message_id)
        union all
        (select ctid, due.* from due where lane.probing and ctid = (select choose_probe(lane.id, p_now)))
        limit least(lane.free, lane.quota + 1)
      ) as heads
    ) as d on true
  ), judged as materialized (
    -- Every lane's first message comes before any lane's second when bytes run short.
    select *, fits and sum(payload_bytes) filter (where fits) over (
      partition by pool order by rank, place rows unbounded preceding) <= p_byte_rooms[pool] as taken
    from (select *, rank <= quota and payload_bytes <= p_byte_rooms[pool] as fits from candidate) as sized
  ), removed as (
    delete from due where ctid = any (array(select due_row from judged where taken))
  ), leased as (
    insert into leases (endpoint_id, turn, message_id, event_id, leased_at, payload_bytes, attempt_number, retries_spent,
      queue_wait_ms, probe, triggered_by, worker)
    select id, v_turn, message_id, event_id, p_now, payload_bytes, attempt_count + 1, retries_spent,
      -- Queue age counts from the last moment at which the lane's own rules held the message back.
      case when attempt_count > 0 then null when was_full then 0
        else milliseconds_between(greatest(due_at, opens_at, unblocked_at), p_now) end,
      probing, triggered_by, p_worker
    from judged where taken
    returning leases
  ), outcome as materialized (
    select id, revision, active, opens_at, was_full, unfinished, oldest_turn,
      bool_and(not ordered) and count(due_row) < min(free) as roomy,
      count(*) filter (where taken) as taken, bool_or(not taken) is true as more,
      paced_from + make_interval(secs => nullif(count(*) filter (where taken), 0) * c_rate_stretch / rate_per_second)
        as next_send_at,
      min(due_at) filter (where not background and not probing) as live_head,
      min(due_at) filter (where background and not probing) as background_head
    from judged
    group by id, revision, active, opens_at, was_full, unfinished, oldest_turn, paced_from, rate_per_second
  ), noted as (
    -- A lane that was at its limit and is now left below it: a later turn could not tell why its messages waited.
    update lanes l set next_send_at = coalesce(o.next_send_at, l.next_send_at),
      unblocked_at = case when o.was_full and o.more then p_now else l.unblocked_at end
    from outcome o where l.endpoint_id = any (array[o.id]) and (o.next_send_at is not null or (o.was_full and o.more))
  )
  select
    (select json_agg(told) from (
      select id as "endpointId", revision, more or (unfinished and active) as more, roomy,
        coalesce(oldest_turn, case when taken > 0 then v_turn end) as "leaseMark",
        milliseconds(live_head) as "liveHeadMs", milliseconds(background_head) as "backgroundHeadMs",
        case when active and greatest(opens_at, next_send_at) > p_now
          then ceil(date_part('epoch', greatest(opens_at, next_send_at)) * 1000) end as "opensAtMs"
      from outcome
    ) as told),
    array(select leases from leased)
  into o_lanes, o_leases;
end $$;
