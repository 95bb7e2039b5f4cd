-- The rows that the hot calls take. They travel in binary, field by field in this order, so while services of two
-- releases run side by side a change needs a new type.

create type account_revision as (account_id text, revision bigint);

create type claimed_key as (
  hash uuid, scope text collate "C", event_id uuid,
  -- What a repeat is compared by. Null for a provider, which may rewrite a body when it retries.
  event_type text, payload_sha256 bytea
);

create type received_event as (
  id uuid, account_id text, source_id text, type text, version text, idempotency_key text, ordering_key text,
  content_type text, headers text, authentication text, remark text, traceparent text,
  payload_sha256 bytea, payload_bytes integer
);

-- Its body and masked view lie end to end in a parameter of their own, since a row is copied several times.
create type received_payload as (
  event_id uuid, starts_at integer, body_bytes integer, view_bytes integer, key_id integer,
  masked_paths json, blob_key text
);

create type received_message as (
  id uuid, event_id uuid, account_id text, endpoint_id text, event_type text, payload_version text, ordering_key text,
  held boolean, payload_bytes integer
);

create type ended_attempt as (
  id uuid, endpoint_id text, turn bigint, message_id uuid, source_id text, verdict text,
  raw_wait_ms integer, duration_ms integer, status_code smallint, error_class text, error_detail text,
  header_names text, response_body bytea, retry_at timestamptz, not_before timestamptz, rest_until timestamptz
);

create type lane_request as (
  endpoint_id text, quota integer, ahead integer, slow boolean, ended integer,
  lease_mark bigint, live_mark timestamptz, background_mark timestamptz
);

-- These two pass between the steps of a turn, and never leave the server.

create type due_head as (
  due_row tid, due_at timestamptz, message_id uuid, event_id uuid, payload_bytes integer, attempt_count integer,
  retries_spent smallint, triggered_by text
);

create type lane_offer as (
  endpoint_id text, heads due_head[], more boolean, slow boolean, probing boolean, was_full boolean,
  held_until timestamptz, opens_at timestamptz, paced_from timestamptz, spacing float8,
  revision bigint, most integer, active boolean, unfinished boolean, roomy boolean,
  oldest_turn bigint, live_head timestamptz, background_head timestamptz
);
