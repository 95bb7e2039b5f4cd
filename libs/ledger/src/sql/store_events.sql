-- Group commit: claims the idempotency keys, stores the events, fans them out and marks their messages due.
-- Payloads travel in one binary parameter with offsets, so that nothing is encoded on the way in.
create or replace function store_events(
  p_now timestamptz, p_shared_revision bigint, p_account_ids text[], p_account_revisions bigint[],
  p_key_hashes uuid[], p_key_scopes text[], p_key_event_ids uuid[], p_events json, p_bytes bytea
) returns json language plpgsql
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off
set enable_hashjoin = off set enable_mergejoin = off set jit = off as $$
declare
  v_stale_accounts text[];
  v_stale_shared boolean;
  v_repeats uuid[] := '{}';
  v_earlier json;
  v_keyed_lanes text[];
  v_keyed uuid[];
  v_message uuid;
begin
  select array(
    select known.id from unnest(p_account_ids, p_account_revisions) as known (id, revision)
    where known.revision is distinct from (select a.revision from accounts a where a.id = known.id)
  ), (select s.revision <> p_shared_revision from shared_revision s where s.only_row)
  into v_stale_accounts, v_stale_shared;
  if v_stale_shared or v_stale_accounts <> '{}' then
    return json_build_object('kind', 'stale', 'accountIds', v_stale_accounts, 'shared', v_stale_shared);
  end if;

  if p_key_hashes <> '{}' then
    -- Sorted, so that two batches with the same keys cannot deadlock.
    with claimed as (
      insert into idempotency_keys
      select hash, scope, event_id
      from unnest(p_key_hashes, p_key_scopes, p_key_event_ids) with ordinality as k (hash, scope, event_id, place)
      order by hash, scope collate "C", place
      on conflict do nothing returning event_id
    )
    select array(select id from unnest(p_key_event_ids) as id where id not in (select event_id from claimed))
    into v_repeats;
  end if;

  with fresh as materialized (
    select * from json_to_recordset(p_events) as e (
      id uuid, account text, source text, type text, version text, key text, ordering_key text, content_type text,
      headers text, auth text, remark text, traceparent text, sha256 text, size integer, held boolean,
      body_at integer, body_size integer, view_size integer, key_id integer, masked_paths text[], blob_key text,
      messages uuid[], endpoints text[], ordering_keys text[]
    ) where id <> all (v_repeats)
  ), fanned_out as materialized (
    select unnest(messages) as id, unnest(endpoints) as endpoint_id, unnest(ordering_keys) as ordering_key,
      id as event_id, account, type, version, size, held is true as held
    from fresh
  ), stored_events as (
    insert into events (id, account_id, source_id, type, version, idempotency_key, ordering_key, content_type, headers,
      authentication, remark, traceparent, payload_sha256, payload_bytes)
    select id, account, source, type, version, key, ordering_key, content_type, headers,
      auth, remark, traceparent, decode(sha256, 'hex'), size
    from fresh
  ), stored_payloads as (
    insert into payloads (event_id, body, key_id, masked_view, masked_paths, blob_key)
    select id, substring(p_bytes from body_at for body_size), key_id,
      substring(p_bytes from body_at + coalesce(body_size, 0) for view_size), masked_paths, blob_key
    from fresh
  ), stored_messages as (
    insert into messages (id, event_id, account_id, endpoint_id, event_type, payload_version, ordering_key, state,
      next_attempt_at)
    select id, event_id, account, endpoint_id, type, version, ordering_key,
      case when held then 'held' else 'pending' end, case when not held and ordering_key is null then p_now end
    from fanned_out
  ), made_due as (
    insert into due (endpoint_id, background, due_at, message_id, event_id, payload_bytes)
    select endpoint_id, false, p_now, id, event_id, size from fanned_out where not held and ordering_key is null
  ), tallied as (
    insert into event_tallies (received_at, account_ids, source_ids, event_types)
    select p_now, array_agg(account), array_agg(source), array_agg(type) from fresh having count(*) > 0
  )
  select array_agg(id), array_agg(endpoint_id) into v_keyed, v_keyed_lanes from fanned_out where ordering_key is not null;

  if v_repeats <> '{}' then
    v_earlier := count_duplicates(p_now, v_repeats, p_key_hashes, p_key_scopes, p_key_event_ids, p_events);
  end if;

  if v_keyed is not null then
    perform lock_lanes(v_keyed_lanes);
    foreach v_message in array v_keyed loop
      perform schedule_message(v_message, p_now);
    end loop;
  end if;

  return json_build_object('kind', 'stored', 'duplicates', coalesce(v_earlier, '{}'));
end $$;
