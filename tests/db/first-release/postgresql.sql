SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA dbos;
CREATE FUNCTION dbos.enqueue_workflow(workflow_name text, queue_name text, positional_args json[] DEFAULT ARRAY[]::json[], named_args json DEFAULT '{}'::json, class_name text DEFAULT NULL::text, config_name text DEFAULT NULL::text, workflow_id text DEFAULT NULL::text, app_version text DEFAULT NULL::text, timeout_ms bigint DEFAULT NULL::bigint, deadline_epoch_ms bigint DEFAULT NULL::bigint, deduplication_id text DEFAULT NULL::text, priority integer DEFAULT NULL::integer, queue_partition_key text DEFAULT NULL::text, authenticated_user text DEFAULT NULL::text, authenticated_roles text DEFAULT NULL::text, delay_until_epoch_ms bigint DEFAULT NULL::bigint, application_name text DEFAULT NULL::text, object_name text DEFAULT NULL::text, object_id text DEFAULT NULL::text) RETURNS text
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    v_workflow_id TEXT;
    v_serialized_inputs TEXT;
    v_owner_xid TEXT;
    v_recovery_attempts INT4 := 0;
    v_priority INT4;
    v_status TEXT;
BEGIN
    -- Validate required parameters
    IF workflow_name IS NULL OR workflow_name = '' THEN
        RAISE EXCEPTION 'Workflow name cannot be null or empty';
    END IF;
    IF queue_name IS NULL OR queue_name = '' THEN
        RAISE EXCEPTION 'Queue name cannot be null or empty';
    END IF;
    IF named_args IS NOT NULL AND jsonb_typeof(named_args::jsonb) != 'object' THEN
        RAISE EXCEPTION 'Named args must be a JSON object';
    END IF;
    IF workflow_id IS NOT NULL AND workflow_id = '' THEN
        RAISE EXCEPTION 'Workflow ID cannot be an empty string if provided.';
    END IF;
    IF delay_until_epoch_ms IS NOT NULL AND delay_until_epoch_ms < 0 THEN
        RAISE EXCEPTION 'delay_until_epoch_ms must be >= 0';
    END IF;
    IF (object_name IS NULL) != (object_id IS NULL) THEN
        RAISE EXCEPTION 'object_name and object_id must be given together';
    END IF;
    IF object_name = '' OR object_id = '' THEN
        RAISE EXCEPTION 'object_name and object_id cannot be empty strings';
    END IF;
    IF object_name IS NOT NULL AND (class_name IS NOT NULL OR config_name IS NOT NULL) THEN
        RAISE EXCEPTION 'object_name and object_id cannot be combined with class_name or config_name';
    END IF;
    v_workflow_id := COALESCE(workflow_id, gen_random_uuid()::TEXT);
    v_owner_xid := gen_random_uuid()::TEXT;
    v_priority := COALESCE(priority, 0);
    v_serialized_inputs := json_build_object(
        'positionalArgs', positional_args,
        'namedArgs', named_args
    )::TEXT;
    v_status := CASE WHEN delay_until_epoch_ms IS NULL THEN 'ENQUEUED' ELSE 'DELAYED' END;
    INSERT INTO "dbos".workflow_status (
        workflow_uuid, status,
        name, class_name, config_name,
        queue_name, deduplication_id, priority, queue_partition_key,
        application_version,
        recovery_attempts,
        workflow_timeout_ms, workflow_deadline_epoch_ms,
        parent_workflow_id, owner_xid, serialization,
        authenticated_user, authenticated_roles,
        delay_until_epoch_ms, application_name,
        object_name, object_id
    ) VALUES (
        v_workflow_id, v_status,
        workflow_name, class_name, config_name,
        queue_name, deduplication_id, v_priority, queue_partition_key,
        app_version,
        v_recovery_attempts,
        timeout_ms, deadline_epoch_ms,
        NULL, v_owner_xid, 'portable_json',
        authenticated_user, authenticated_roles,
        delay_until_epoch_ms, application_name,
        object_name, object_id
    )
    ON CONFLICT (workflow_uuid)
    DO UPDATE SET
        updated_at = EXCLUDED.updated_at;
    INSERT INTO "dbos".workflow_input (
        workflow_uuid, inputs
    ) VALUES (
        v_workflow_id, v_serialized_inputs
    )
    ON CONFLICT (workflow_uuid) DO NOTHING;
    RETURN v_workflow_id;
EXCEPTION
    WHEN unique_violation THEN
        RAISE EXCEPTION 'DBOS queue duplicated'
            USING DETAIL = format('Workflow %s with queue %s and deduplication ID %s already exists', v_workflow_id, queue_name, deduplication_id),
                ERRCODE = 'unique_violation';
END;
$$;
CREATE FUNCTION dbos.notifications_function() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    payload text := NEW.destination_uuid || '::' || NEW.topic;
BEGIN
    PERFORM pg_notify('dbos_notifications_channel', payload);
    RETURN NEW;
END;
$$;
CREATE FUNCTION dbos.send_message(destination_id text, message json, topic text DEFAULT NULL::text, message_id text DEFAULT NULL::text) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    v_topic TEXT := COALESCE(topic, '__null__topic__');
    v_message_id TEXT := COALESCE(message_id, gen_random_uuid()::TEXT);
BEGIN
    INSERT INTO "dbos".notifications (
        destination_uuid, topic, message, message_uuid, serialization
    ) VALUES (
        destination_id, v_topic, message, v_message_id, 'portable_json'
    )
    ON CONFLICT (message_uuid) DO NOTHING;
    UPDATE "dbos".workflow_status
    -- Status is tested in SET, not WHERE, so the planner cannot scan idx_workflow_status_suspended.
    SET delay_until_epoch_ms = CASE WHEN status = 'SUSPENDED' THEN 0 ELSE delay_until_epoch_ms END
    WHERE workflow_uuid = destination_id
        AND suspend_key = v_topic;
EXCEPTION
    WHEN foreign_key_violation THEN
        RAISE EXCEPTION 'DBOS non-existent workflow'
            USING DETAIL = format('Destination workflow %s does not exist', destination_id),
                ERRCODE = 'foreign_key_violation';
END;
$$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE dbos.application_versions (
    version_id text NOT NULL,
    version_name text NOT NULL,
    version_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    application_name text
);
CREATE TABLE dbos.dbos_migrations (
    version bigint NOT NULL
);
CREATE TABLE dbos.durable_object_state (
    application_name text NOT NULL,
    object_name text NOT NULL,
    object_id text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.event_dispatch_kv (
    service_name text NOT NULL,
    workflow_fn_name text NOT NULL,
    key text NOT NULL,
    value text,
    update_seq numeric(38,0),
    update_time numeric(38,15)
);
CREATE TABLE dbos.external_objects (
    object_key text NOT NULL,
    store_id text NOT NULL,
    workflow_uuid text NOT NULL,
    created_at bigint NOT NULL
);
CREATE TABLE dbos.notifications (
    message_uuid text DEFAULT gen_random_uuid() NOT NULL,
    destination_uuid text NOT NULL,
    topic text,
    message text NOT NULL,
    created_at_epoch_ms bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    serialization text,
    consumed boolean DEFAULT false NOT NULL,
    consumed_by_function_id integer
);
CREATE TABLE dbos.operation_outputs (
    workflow_uuid text NOT NULL,
    function_id integer NOT NULL,
    function_name text DEFAULT ''::text NOT NULL,
    output text,
    error text,
    child_workflow_id text,
    started_at_epoch_ms bigint,
    completed_at_epoch_ms bigint,
    serialization text,
    application_name text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.queues (
    queue_id text DEFAULT (gen_random_uuid())::text NOT NULL,
    name text NOT NULL,
    concurrency integer,
    worker_concurrency integer,
    rate_limit_max integer,
    rate_limit_period_sec double precision,
    priority_enabled boolean DEFAULT false NOT NULL,
    partition_queue boolean DEFAULT false NOT NULL,
    polling_interval_sec double precision DEFAULT 1.0 NOT NULL,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    application_name text,
    partition_concurrency integer,
    partition_worker_concurrency integer,
    partition_rate_limit_max integer,
    partition_rate_limit_period_sec double precision
);
CREATE TABLE dbos.streams (
    workflow_uuid text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    "offset" integer NOT NULL,
    function_id integer DEFAULT 0 NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_events (
    workflow_uuid text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_events_history (
    workflow_uuid text NOT NULL,
    function_id integer NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_input (
    workflow_uuid text NOT NULL,
    inputs text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.workflow_output (
    workflow_uuid text NOT NULL,
    output text,
    error text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.workflow_schedules (
    schedule_id text NOT NULL,
    schedule_name text NOT NULL,
    workflow_name text NOT NULL,
    workflow_class_name text,
    schedule text NOT NULL,
    status text DEFAULT 'ACTIVE'::text NOT NULL,
    context text NOT NULL,
    last_fired_at text,
    automatic_backfill boolean DEFAULT false NOT NULL,
    cron_timezone text,
    queue_name text,
    application_name text,
    object_name text,
    object_id text,
    queue_partition_key text
);
CREATE TABLE dbos.workflow_status (
    workflow_uuid text NOT NULL,
    status text,
    name text,
    authenticated_user text,
    assumed_role text,
    authenticated_roles text,
    request text,
    output text,
    error text,
    executor_id text,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL,
    application_version text,
    application_id text,
    class_name character varying(255) DEFAULT NULL::character varying,
    config_name character varying(255) DEFAULT NULL::character varying,
    recovery_attempts bigint DEFAULT 0,
    queue_name text,
    workflow_timeout_ms bigint,
    workflow_deadline_epoch_ms bigint,
    inputs text,
    started_at_epoch_ms bigint,
    deduplication_id text,
    priority integer DEFAULT 0 NOT NULL,
    queue_partition_key text,
    forked_from text,
    owner_xid text,
    parent_workflow_id text,
    serialization text,
    delay_until_epoch_ms bigint,
    was_forked_from boolean DEFAULT false NOT NULL,
    rate_limited boolean DEFAULT false NOT NULL,
    completed_at bigint,
    attributes jsonb,
    schedule_name text,
    debounce_deadline_epoch_ms bigint,
    is_debounced boolean DEFAULT false NOT NULL,
    application_name text,
    creator_xid text,
    suspend_key text,
    archive_pending boolean,
    result_waiter_ids text[],
    object_name text,
    object_id text
);
CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.backlog_comments (
    id bigint NOT NULL,
    repo_id bigint NOT NULL,
    number integer NOT NULL,
    comment bytea NOT NULL
);
CREATE TABLE public.backlog_issues (
    repo_id bigint NOT NULL,
    number integer NOT NULL,
    issue bytea NOT NULL
);
CREATE TABLE public.charges (
    job character varying NOT NULL,
    account character varying NOT NULL,
    created_at timestamp without time zone NOT NULL
);
CREATE TABLE public.checks (
    issue_id integer NOT NULL,
    fingerprint character varying NOT NULL,
    device character varying NOT NULL,
    published character varying NOT NULL,
    commented boolean NOT NULL
);
CREATE TABLE public.cursors (
    repo_id bigint NOT NULL,
    name character varying NOT NULL,
    "position" timestamp without time zone NOT NULL
);
CREATE TABLE public.issues (
    id integer NOT NULL,
    key character varying NOT NULL,
    repo character varying NOT NULL,
    number integer,
    title text NOT NULL,
    is_open boolean NOT NULL,
    is_private boolean NOT NULL,
    is_pull_request boolean NOT NULL,
    created_at timestamp without time zone,
    checked_at timestamp without time zone NOT NULL,
    verdict_id integer
);
CREATE SEQUENCE public.issues_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.issues_id_seq OWNED BY public.issues.id;
CREATE TABLE public.report_schedules (
    tracking_issue character varying NOT NULL,
    next_week timestamp without time zone NOT NULL
);
CREATE TABLE public.reports (
    edition character varying NOT NULL,
    tracking_issue character varying NOT NULL,
    created_at timestamp without time zone NOT NULL,
    report bytea NOT NULL,
    markdown text NOT NULL,
    url character varying
);
CREATE TABLE public.repository_names (
    name character varying NOT NULL,
    repo_id bigint NOT NULL
);
CREATE TABLE public.runs (
    key character varying NOT NULL,
    build character varying NOT NULL,
    created_at timestamp without time zone NOT NULL,
    run bytea NOT NULL
);
CREATE TABLE public.standings (
    id integer NOT NULL,
    issue_id integer NOT NULL,
    since timestamp without time zone NOT NULL,
    until timestamp without time zone,
    is_open boolean NOT NULL,
    status character varying NOT NULL,
    reason character varying NOT NULL,
    is_closable boolean NOT NULL,
    is_regression boolean NOT NULL,
    came_back boolean NOT NULL,
    signature_id character varying NOT NULL,
    signature_title text NOT NULL,
    category character varying NOT NULL,
    component character varying NOT NULL,
    unknown_syntax text NOT NULL,
    gaps text NOT NULL,
    duplicates text NOT NULL
);
CREATE SEQUENCE public.standings_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.standings_id_seq OWNED BY public.standings.id;
CREATE TABLE public.threads (
    issue_id integer NOT NULL,
    thread bytea NOT NULL
);
CREATE TABLE public.verdicts (
    id integer NOT NULL,
    issue_id integer NOT NULL,
    created_at timestamp without time zone NOT NULL,
    status character varying NOT NULL,
    signature_id character varying,
    verdict bytea NOT NULL
);
CREATE SEQUENCE public.verdicts_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.verdicts_id_seq OWNED BY public.verdicts.id;
CREATE TABLE public.workers (
    id character varying NOT NULL,
    devices character varying NOT NULL,
    seen_at timestamp without time zone NOT NULL
);
ALTER TABLE ONLY public.issues ALTER COLUMN id SET DEFAULT nextval('public.issues_id_seq'::regclass);
ALTER TABLE ONLY public.standings ALTER COLUMN id SET DEFAULT nextval('public.standings_id_seq'::regclass);
ALTER TABLE ONLY public.verdicts ALTER COLUMN id SET DEFAULT nextval('public.verdicts_id_seq'::regclass);
INSERT INTO dbos.application_versions VALUES ('9955ade2-1542-4bd0-8e2e-cdea4d7bfe87', '1', 1799071319952, 1799071319952, 'mlir-triage');
INSERT INTO dbos.dbos_migrations VALUES (142);
INSERT INTO dbos.operation_outputs VALUES ('once 37abe713-265b-428a-a427-2dad574c02d9', 1, 'attempt', 'null', NULL, NULL, 1799071321864, 1799071321951, 'portable_json', 'mlir-triage', 1799071321980);
INSERT INTO dbos.operation_outputs VALUES ('once 0402f0fa-fc0a-4a30-87a3-ce1be0ecfc9e', 1, 'attempt', 'null', NULL, NULL, 1799071321867, 1799071322407, 'portable_json', 'mlir-triage', 1799071322409);
INSERT INTO dbos.operation_outputs VALUES ('done', 1, 'attempt', 'null', NULL, NULL, 1799071321895, 1799071325251, 'portable_json', 'mlir-triage', 1799071325267);
INSERT INTO dbos.queues VALUES ('ef57af09-298a-46b1-9db3-41423a9fe110', 'control', NULL, 4, NULL, NULL, true, true, 0.5, 1799071320048, 1799071320016, 'mlir-triage', 1, NULL, NULL, NULL);
INSERT INTO dbos.queues VALUES ('44f5d879-c6c9-428f-b8d9-480e31ef7708', 'issues', NULL, 2, NULL, NULL, true, true, 0.5, 1799071320128, 1799071320123, 'mlir-triage', 1, NULL, NULL, NULL);
INSERT INTO dbos.workflow_input VALUES ('done', '{"namedArgs":{},"positionalArgs":["{\"id\":\"done\",\"task\":{\"type\":\"Refresh\",\"repo\":\"llvm/llvm-project\",\"number\":1,\"account\":\"\"},\"delay_seconds\":0,\"round\":0,\"failures\":0}"]}', 1799071316000);
INSERT INTO dbos.workflow_input VALUES ('once 0402f0fa-fc0a-4a30-87a3-ce1be0ecfc9e', '{"namedArgs":{},"positionalArgs":["{\"id\":\"once 0402f0fa-fc0a-4a30-87a3-ce1be0ecfc9e\",\"task\":{\"type\":\"Poll\",\"repo\":\"llvm/llvm-project\"},\"delay_seconds\":0,\"round\":0,\"failures\":0}"]}', 1799071320193);
INSERT INTO dbos.workflow_input VALUES ('once 37abe713-265b-428a-a427-2dad574c02d9', '{"namedArgs":{},"positionalArgs":["{\"id\":\"once 37abe713-265b-428a-a427-2dad574c02d9\",\"task\":{\"type\":\"FindBuilds\"},\"delay_seconds\":0,\"round\":0,\"failures\":0}"]}', 1799071320219);
INSERT INTO dbos.workflow_input VALUES ('new issue round 1', '{"namedArgs":{},"positionalArgs":["{\"id\":\"new issue\",\"task\":{\"type\":\"Refresh\",\"repo\":\"llvm/llvm-project\",\"number\":3,\"account\":\"reporter\"},\"delay_seconds\":0,\"round\":1,\"failures\":1}"]}', 1799071326789);
INSERT INTO dbos.workflow_input VALUES ('closed', '{"namedArgs":{},"positionalArgs":["{\"id\":\"closed\",\"task\":{\"type\":\"SyncState\",\"repo\":\"llvm/llvm-project\",\"number\":1},\"delay_seconds\":0,\"round\":0,\"failures\":0}"]}', 1799071326796);
INSERT INTO dbos.workflow_input VALUES ('for the GPU', '{"namedArgs":{},"positionalArgs":["{\"id\":\"for the GPU\",\"task\":{\"type\":\"RunCommand\",\"repo\":\"llvm/llvm-project\",\"number\":1,\"comment_id\":7,\"command\":{\"verb\":\"rerun\",\"bounds\":null,\"device\":\"gpu\"}},\"delay_seconds\":0,\"round\":0,\"failures\":0}"]}', 1799071326807);
INSERT INTO dbos.workflow_input VALUES ('recheck on the GPU', '{"namedArgs":{},"positionalArgs":["{\"id\":\"recheck on the GPU\",\"task\":{\"type\":\"Recheck\",\"sweep\":\"sweep\",\"listed_at\":1799071326.8077273,\"issue_id\":1,\"number\":1,\"status\":\"reproduces\",\"device\":\"gpu\"},\"delay_seconds\":0,\"round\":0,\"failures\":0}"]}', 1799071326816);
INSERT INTO dbos.workflow_output VALUES ('once 37abe713-265b-428a-a427-2dad574c02d9', 'null', NULL, 1799071322015);
INSERT INTO dbos.workflow_output VALUES ('once 0402f0fa-fc0a-4a30-87a3-ce1be0ecfc9e', 'null', NULL, 1799071322431);
INSERT INTO dbos.workflow_output VALUES ('done', 'null', NULL, 1799071325279);
INSERT INTO dbos.workflow_status VALUES ('once 37abe713-265b-428a-a427-2dad574c02d9', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'vm-25534-d31f8f1a', 1799071320217, 1799071322015, '1', NULL, NULL, NULL, 1, 'control', NULL, NULL, NULL, 1799071321700, NULL, 0, 'FindBuilds', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1799071322015, 'null', NULL, NULL, false, 'mlir-triage', '89474bb3-53f6-43c1-a2a7-4c539c9df972', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('once 0402f0fa-fc0a-4a30-87a3-ce1be0ecfc9e', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'vm-25534-d31f8f1a', 1799071320189, 1799071322431, '1', NULL, NULL, NULL, 1, 'control', NULL, NULL, NULL, 1799071321700, NULL, 0, 'Poll', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1799071322431, 'null', NULL, NULL, false, 'mlir-triage', '34183268-5a61-41ca-ae7a-f424f40d0649', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('done', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'vm-25534-d31f8f1a', 1799071315993, 1799071325279, '1', NULL, NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1799071321690, NULL, 0, '1', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1799071325279, 'null', NULL, NULL, false, 'mlir-triage', '8fb77614-e037-48ba-b968-ec327cf376bb', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('new issue round 1', 'ENQUEUED', 'job', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1799071326789, 1799071326789, '1', NULL, NULL, NULL, 0, 'issues', NULL, NULL, NULL, NULL, NULL, 0, '3', NULL, NULL, NULL, 'portable_json', NULL, false, false, NULL, 'null', NULL, NULL, false, 'mlir-triage', 'ea3d599d-eda5-4b47-acc1-5ae4bbe1d3c3', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('closed', 'ENQUEUED', 'job', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1799071326794, 1799071326794, '1', NULL, NULL, NULL, 0, 'issues', NULL, NULL, NULL, NULL, NULL, 0, '1', NULL, NULL, NULL, 'portable_json', NULL, false, false, NULL, 'null', NULL, NULL, false, 'mlir-triage', 'c1e3837c-639a-4488-929b-a83d067aba03', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('for the GPU', 'ENQUEUED', 'job', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1799071326805, 1799071326805, '1', NULL, NULL, NULL, 0, 'device gpu', NULL, NULL, NULL, NULL, NULL, 0, '1', NULL, NULL, NULL, 'portable_json', NULL, false, false, NULL, 'null', NULL, NULL, false, 'mlir-triage', '870b746e-8816-48cb-a7ba-5f63f04ee611', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('recheck on the GPU', 'ENQUEUED', 'job', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1799071326812, 1799071326812, '1', NULL, NULL, NULL, 0, 'device gpu', NULL, NULL, NULL, NULL, NULL, 0, '1', NULL, NULL, NULL, 'portable_json', NULL, false, false, NULL, 'null', NULL, NULL, false, 'mlir-triage', 'c2846b78-2246-45df-88bc-a7fdbf0ad9b5', NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.alembic_version VALUES ('0001');
INSERT INTO public.checks VALUES (1, '573198e4816f9ecc91f376da70a8896375b2b705a724059e8755e3187db9425b', '', '573198e4816f9ecc91f376da70a8896375b2b705a724059e8755e3187db9425b open', true);
INSERT INTO public.cursors VALUES (1000, 'watched', '2027-01-04 14:02:01');
INSERT INTO public.cursors VALUES (1000, 'poll', '2027-01-04 14:02:01');
INSERT INTO public.issues VALUES (1, 'llvm/llvm-project#1', 'llvm/llvm-project', 1, 'i1 addition is not converted', true, false, false, '2027-01-04 14:01:54', '2027-01-04 14:02:05.07027', 1);
INSERT INTO public.reports VALUES ('2027-W01', 'llvm/llvm-project#2', '2027-01-11 00:00:00', '\x7801c557ed6b1b371cfe5784f6a11bd8de9de724adbf85c220ac6b475256582846b9937d9a65e926e9e20693ffbdcf4ff75e670b0b0593909cde9fdfdbf34807be9772cb977c9ecc2fa69f92944fb80fc285b62b49a7c9e263922ce3ef5f1896261f0ca6e96850f9d55a19e50b8949c15572c2d1f54fa524765c0bedd1e164693d5fde72adef773fd39f69e9ecdf320bfc334df795c4f0811bb19338a9e9987063f77c994ef89d5c5b8791e431620d95a7f9b7dd02ecef6c5e65e87d72513771adbe00663327196ddccdc90a6136cfce32364cbb639fdb5299cc9a4c575eddcb674e37b6dfd63d39171e135950d6d42e50149b0c8e9bde896c8b1541054d5e7c8b3ed6f489fc5e65d4f92b3980018c9c306172b6164a2bb361622394413f0b85645a04e903bbab94ce67b4a30d42c3fbf09b4440f05f9ae0548c01d0ec626c6e3f3f4e0e3ca27172e3a4f711628fe7bddcb3f1488fca56c0120ae51925270b9695c27bc223804ae7d2d5683acc63a82f01d9a642ebaee89909f34169cd6c290d0cef01c24df09bf0b0a0b42ee09bdc553966f786b9cad4de6c411f3991bd45b814999169ebe1f09720ee13b3c57c892c2cb029b2ff4ecb1da37a19a0fe8858767829d295930c3ede5883f0df5501eeac37f085ddfb19fb4dca32dafe127879556a9551ea0c92f09dda4afdc046639d576f2843bdda18110819e5a36099dd952228d8c3900fc1ba8797803152e67e5c49add3de6308e774c54b55d641baf45b06ae896570751d215130016a0778ff07090a23d348e231538587524e41063e38145cc0d1c71c472be10404c98411cdddfc71753dfdf3dfd6509978706e53844db3afbf0f71bc49f0a6ee87a67f40ce7f430a8374ff6f6a00471f53c3816fe50338e788f47f20cd69c3a15226f25c11a1516e2221e16d732fa9c8302d73122995afc437fa942e9649ba3c5b903e416f62c1f6f213c134e2e32bc4ce11909b58db5de023bffcfe0e619ecf67e9ec3545b7cb464c7fe54be5ee67579779fe8aaac2518216e0007052657c55364c4031653faaf427acc79c0d78d6545a8325f3fe7b50014b50e588367921850e05856eaf42b1526e2086d4c3aeaeb1f771a6c0f4a1b20c1474d8ddac1ccb1dafcc161b9a957f30417c819a1224282fc86915999f52efa86fd56ac12322e8e2c50032dcdf28cea79f16bf901f036a3ae6fe81d4bf5567d28e9a78e9ab25b4a82c633da5aeb16de8186b236e03a438e3b317273cfbec84679f9ff0ec8b139efdfa8467bf39ddd967c909cf6e5e0ca7a8efb3f909ed3e15af0d5e694ffa1ce2fb3d3995385fe07a4faf297a63056b35985a1948e24e439bf06ca297018df274314b66443ee959fb71de7e5cb41f6fa0ae4412f38464963ed2f6230a2f3d021d2ea0f1b8ef7067a8c5077007ca33e1b60ab85691518716f692d33da847dfb76b23fa766d4bdfae4deada8d657dbb36b06fd776366d6827ee7f326445e3e2b57274736b614d382e8ef1be532f23290cb584e2b157df2d9a8853e311d709fc7c05859f1ae7', '## Triage report 2027-W01
4 Jan to 10 Jan 2027 UTC, 1 issue.
Nothing to act on.
### Against the week before
| Status | Issues | Change |
|---|--:|--:|
| `reproduces` | 1 | +1 |
| `fixed` | 0 |  |
| `changed` | 0 |  |
| `not-reproduced` | 0 |  |
| `inconclusive` | 0 |  |
| `no-reproducer` | 0 |  |
| Still failing, by class | Issues | Change |
|---|--:|--:|
| `type-constraint` | 1 | +1 |
| Still failing, by component | Issues | Change |
|---|--:|--:|
| `SPIR-V` | 1 | +1 |
### Oldest still failing (1)
Open, and failing as reported on the latest build.
- [`llvm/llvm-project#1`](https://redirect.github.com/llvm/llvm-project/issues/1) i1 addition is not converted (filed Jan 2027)
### The bot''s health
- Inconclusive: 0 of 1 with IR, or 0%.
', 'https://github.com/llvm/llvm-project/issues/2#issuecomment-3000000001');
INSERT INTO public.repository_names VALUES ('llvm/llvm-project', 1000);
INSERT INTO public.runs VALUES ('2ee464e6891c2b7ceb4297bf2237ac3c0875ae79c428416e62eb5bdabd21a63f', '/usr/lib/llvm-14', '2027-01-04 14:02:02.620663', '\x78012d8ecb4ec33014447fc5ba2b90e228715c27f1962e5814c1063614213f6e2aaba91d257629a0fe7b1dc46e3433d239bfa0e6c319e43b9c4637d330452880d233ce8b0b1e3e0a30c122c8aa8025da902248d8a276ca93ddeeed89fc1f49cdcbaa147b4fc8f314ddc9fda0253ab9d1966bb7c541a5319298611825b974e253703a193a3a9f2ef4e0d37a7b0c4b240f2faf92dc257ff4e1cbdfef7df6c9649ce74c5e339ae0ed928dca8a153066d6ea94972c37fdf9e57cc4ef5c32442e388aaeaf0dd3ad41cd59dfea81b1a655a63155d76e14b6bde1ace3b540c1506fb455dab25a896680eb0d71ba587f');
INSERT INTO public.runs VALUES ('8329406298d5766364b335b6a0ec03dd52d65924edf89ddea8f9c5b5d993e20a', '/usr/lib/llvm-15', '2027-01-04 14:02:02.836301', '\x78012d8ec14ec33010447fc5da13487164ecd8c4b9d2038722b8c08522e464b795d5d48e12bb1410ff8e83b88d66467aef1bdc7c3843f70aa7d1cf3c4e092ae0fc4cf3e26380b70a8688049da860491873820e36d47b17d876fbf2c0fe8fec46d7a236bbc0d8e394fcc97f11b23efb11ebb5dbd0dee531b15460943a7669cdbb69f834f0d1877ce18790d7db7d5c12bb7b7aeed8550ec7103fc2f52e149f42a6792ee435d310032ec5a816b282b1b056a7b214b9e9cfafe4237d96b255d236c248dba2be354699a6574af7c6091a8442d4128db6b221dcb716915cbbb783ee355aab480a073fbf448157db');
INSERT INTO public.runs VALUES ('08db768aeba1c3b216c225f0f621b93c211bf6d595e0bab7dc22897aea3e8d61', '/usr/lib/llvm-16', '2027-01-04 14:02:03.097735', '\x78012d8db96ec33010447f85d85a12480aa28edaa58d7469e2145cee2a202c9302251b4802ffbbd741bac11c6f7ec197af3b4c1f705d62a9f3ba4305757de7b2c59ce0b382908961d2156c3be5db0e131c18a34fea787c3fa9ffa232aed18d3b27a5ded63d5ee30f93c25b5ca8392721ca964b91ed4b73c889366136da56b048fb459544f0ebdf83e80b7f8ba907c2de0d9ed19bd0a2352e58dbcd7a76d6e0d8066b0cce8ebab1638d1e7b9278187bcfbee5819c81c713f69c43de');
INSERT INTO public.runs VALUES ('50a1bb9c1c91efd2b56d216e04d3be5d5e412ba0d41da0428d32127fcfcfeb44', '/usr/lib/llvm-22', '2027-01-04 14:02:03.360207', '\x78012d8d3b0fc2300c84ff4ae4b9ad9290f2e8cc0862630186243628a24daaf42101e2bf6310bae574befbfc029b6f333427e8da90cbd48f504059ce948790225c0af009091a59c030629a4668604b2ed82876bbe35efc8b42eb4a55eb7314e2d08fa10b4f42e1a6d062758e4ce42de5ccdbaf279f220eccaca429a0e5f697ca17c6f7bf0feceff4e0b0965639b7f1ca6f145d51bb7a895a2d491a5c38aab126a3b4b3128d422b8d5ee3422bbdba7a163963e0fd010109442b');
INSERT INTO public.runs VALUES ('f2565309db1330a235836fc38467c455e7a593e0dab5a8e66e223a5eacb2bf02', '22.1.8', '2027-01-04 14:02:03.640725', '\x78019d536d6bdb3010fe2b8746480256fc16bba9d90a6563d00f83d28d7d99d7225be744cc968c2c8796d0ffbe936b16f6c660c258a73bdd7377cf9d4e4cd8fd91155f58d72acb4def58c094ee47b7f10a3a705e1b7d44ebb8b0ca1db8337ce8953d4ea6c9a9b74a3b4edea271687923543b5a3cdba51a44d52277078b422abdf726433f333a0ac4be06ac36125911076c7092b4ac60642619ad25f99c4f9114715400a98d2d603925b2b9b9967209a6a70fadd0125e45d08d83830a6117c679982661bee595724089e21e2d180b8d7a44c95bd47b778023d68e74a6f99bc351b4230efec2ec918469b80d3dbc077b6ba6d84e1d113e0867d5e33fb102a846077be360a9e265a90116c3d8c11b9868de0829152c44008b0a0a50b1bf30affb52ffc688360e0b1810a11ead45ed5ec870cae8021611c196eccc56c9560bea7b44e8b4c56b8ab052714061d6c0afa6686108dc2fda6feee0ddd8f570eddb4ba54ed370ed87e193f9787b73f7f9560c03bca7b6a384d59fa7650d6138e1d15eea9255a36a9dd29bcec8b145ca670dab93afb164cda8eb8dff4ddad7272ffa3a1edc538f54c8cf9906303c750f5a74de5432a2ad64cf5733d87d55452f957a0ae76abdb82e5ef8fc1f667c17e62c2dbad15235ab45347338f1b75a7bf4e749f543f1cb9148d07ec691f892032ba24db40d58ab3a354ffffc38a697f00d9fe81934499667697429ab384d2391a4d92ecd9b3add6df38b7a9b657821b2cb142329aa4cec30cf31495291a1a8aba46aa2843d7f071dae2f0f');
INSERT INTO public.runs VALUES ('c065a25eafa4208278153c267d09e6d04e1bfe9a97fd0db9ab74ef4fb60f2c23', '20.1.8', '2027-01-04 14:02:04.049059', '\x78019d536d8bdb300cfe2bc2a3b485a471d2f7b01d948dc17d188cdbd897657738b1d29a257670ecb2a3dc7f9f9c0b2b7b6330132c59b2253d8f940b13f67866f967d636cac6a6732c624a77de2d82810e715c197d46eb6261953bc5cec47da7ec79700d8f3aabb48be9b5a81ddab816aaf116af7ea97a513618bb934521953e0697a1cd784789d89788554622cbd388f54e9295e58cdca4a3b5a45febc9b33ce53990d9d81ca643218bdb839453301d7d688596f08243eb7b0725c22e4937c9324b36abb8540ea8503ca20563e18c952361eabfdd398bc6631f2e34a88fee0459b24c56498818debf36433aa7ce08ef84b3eadb3f6345507a0747e360aad269a10126bd6fe1150ccc2e84940a262282490939a8345c18d77da17f23411b8739f48850796b51bb67fc4e199dc38453d8825d092ad86c42ade6149d443aa70c33954694660ef1cd902d49200e8be4ed1dbcf16d0787d051823a0cc021f4ffa3f9f0fef6ee13bca52ea384d99f87630e4932c42259e882955e354ee9456ba46f906a99c3ec12f015acf6ba5a846db0bebc04356078708f1d12889fab8ca07f6c1fb46883ab604459c19e6ec660f765c99f5106fa46a4419de7cf5cfe0f2ba1036395169db7846636e1237f0377b37988fe34987e187e3912093a8c34125fb267395ff07dc41ad5aa71d8c77f6118fcaff848535ff1cd5a646b14b558657c976d77e97a59659bade47bdc48bec2b4ac712ff6db5a7259ee45b95d61bdaacb0dafb32a5bb2a7ef661a2967');
INSERT INTO public.runs VALUES ('a10268305d3637fb9fc4c810382fc5e01247d115dca0931bedb3b654168e5731', '21.1.8', '2027-01-04 14:02:04.103702', '\x78019d536d6bdc300cfe2bc2e3b83b482ef6e52ebd866d503606fd3028ddd897652d4eac5ccd123b38f6b152fadf27a761656f0c6682254bb6a4e791f2c0a43b9e58f999f59d76a91d3c4b983643f09b68a0439a36d69cd0f9543aedef526fd371d0ee34b9a64783d3c6a7f45ab61e5dda4add0587cf7ea547597798fa3b875269738c2e4b9b0d9e12b12f096bac42568a848d5e9195958cdca4a373a43fd7536e4bc14b20b375252ca7423697174a2dc10ef4a19346c10b0e7d183dd408874c1459becd8a5d5a6b0f54281ed1817570c2c693b0eddfee9c6417708c173a34477f07db2ccf76598c18dfbfb1533aaf4f08efa577fadb3f632550070f47eb61a9c5b232008b31f4f00a26663752290d0b99c0a28612b48817e6755399df4830d66309232234c13934fe09bfd7d694b0e014b662cf04556cb5a056738a4e42ac29c34a8b84d2ac217d3d65cb3248e32279790d6f433fc045ec28419d06e022f6ffa3fd707579fde94a8e23bca34ea382d59f07640d5936c52359998ad541775e9b4d6f55e890ea59c3ea2162ac581b4cb389db647df910d588e3d6df0f48407eae3481f1bebf35b28fae8a116d157b7c3d07bba96bfe84345238a38deaba7ce2f37f98895d98ab74e8832334ab059f399cf85bad63f4c7c9f4c3f0cb91483071ac91f852232bf9861709eb74afe7819fff8769f8bfe23d4dbe147c5b1c72be5779919fb5f579dbec9a83e0f961db367be462bb3b5342ec5523f9792e6a54755e17fb9d280eb83fcb057bfc0eaf02299b');
INSERT INTO public.runs VALUES ('6d197bea3c5c386f0ad040c6743587c239d9f081437c71b9c6c2bb21adedd900', '19.1.7', '2027-01-04 14:02:04.340836', '\x78019d536d6bdb3010fe2b87464802762cd9a99d98ad503606fd3018ddd897792db27549c56cc9c8725829f9ef3bb966656f0c268cef7427ddddf3dce99149773cb1f233eb5aed62db7b16316dfad16f82813671dc587342e763e9b4bf8fbd8d875ebbd3e49a2ef54e1b1fd36d79f0e8e283d4ede8f0d9aff420eb16637fef502a6d8ec165e967474f89d897883556212b45c406afc8ca4a466ed2d139d29feb29d352f012c86c5d09cba990cdf595524bb03d7de8a451f08243370e1e6a845d22f2244b937c1bd7da03158a4774601d9cb0f124ece16f674eb21d7108075a34477f0f699225db24440cf75fdb299dd7278477d23bfded9fb122a8470f47eb61a9c5b232008b61ece0154ccc6ea4521a163282450d2568110eccebb632bf9160acc71206446846e7d0f827fc5e5b53c28253d88a3d1354b1d5825acd293a09b1a60c2b2d224ab386f872ca9624108745f2fa06de8c5d0f57a1a304751a80abd0ff8ff6c3fbeb9b4ff096ba8c0a567f1e8e3524c9148b64652a568fbaf5da6c3aabc616a99635ac1e03be8a1d46d36cc26fb2be7c0c6ac070e71f7a24103f5719c1f0d0dd19d90557c588b28a9d2fe760b775cd9f5006fa66a4415d974f5cfe0f2ba10373950efde808cd6ac167fe26ee56eb10fd3c997e187ed91209268c34125f6a6025dff022dd16291729e75cec789a47acd59d9e677f7e1ad33bf88a0ff4087225f6458d326b2e9a6c971fb8547ccb9bbcd86617bba249b3bdda1ff84e6cb3a22944bd6ff226adeb5448854aed3967e7ef63462bc7');
INSERT INTO public.runs VALUES ('f28dd41fb6a07451fd5423650684d1c69bfcbb666cba5b07b0b0317578d0c8e2', '16.0.6', '2027-01-04 14:02:04.648239', '\x78019d536d8bd43010fe2b4364d92db4db745fba6b41e15084fb20c8297eb1de9134d3dd609b9434593c8efbef4e7a8b7ba222184a26c924cf3cf3ccf481097738b1ea0beb3bed323b7896326d86e097f1803659d6587342e733e1b43f66de66e3a0dd69724d8f06a78dcfe8b5683dbaac15ba0b0e2f7ea547213bccfcd1a150da1ca2cbd26483a740ec6bca1aab905545ca46afe894558cdcb446e7687de153adaa825740c7d655309f882cafaf949a831de843278c82171cfa307a9008fbbc28f3f52a2f3799d41e88281ed0817570c2c693b1eddfee9c4417708c173a34077f8455bece3779448cefdfd8299cd72784f7c23bfdfd9f5829c8e0e1603dcc7531af0dc06c0c3dbc8249d9a5504ac34ca4309350812ee285f3b8adcd6f2218ebb18211119ae01c1aff94bfd7d65430e3045bb38b40355bcca8d49cd0c914094558e822a5300964afa768790e591c64af6fe06de807b88a15a554a706b88af5ff643f7eb8bef90cefa8caa860f1e7e64820cf272cb2b5a9990cbaf3da2c7bab4287c42581c543ccaf666d30cd324ecf4e6fa5e44f74a30e67ca7199544fa2fc4f7a51ca7338873e38a2b598f1b31093088b24a23f26f010f94421effcfd80a4e4af52a530def77746f4d15533aa5bcd1ea3a03f5108e3f9962430b1a191d45223abf892af53d6e95e9f5bfdfc274c6dff0defa9e7dbd55ea94dd1ca52f0dd665bb46abb59adcb2d2ff71b5534e54bd936529665d948b1957c27b9e4eb62b7dded156ff6b8628f3f00a9772850');
INSERT INTO public.runs VALUES ('2675550ff7abe76ef6f4fc7abd579c3bec7bdcffd45efbd94f83ebf32c01a21b', '17.0.6', '2027-01-04 14:02:04.704374', '\x78019d536d6b143110fe2b43e4b83bd8bd7db9b776d14251847e50a44abfb8b6249bc935b89b2cd9e4b094fe7727dbc5a2561443c84c66326f4f66ee19778723ab3eb3aed52eb5bd6709d3a60f7e15057449d3c69a233a9f72a7fd6dea6d3af4da1d47d568d43b6d7c4ad65c7974a9e2ba0d0e9ff4520f5cb498fa5b875c6a73882a4b870d9e02b12f096bac445615091bbc2429ab18a98947e7887fcaa72aab22af80c4d655301f13595d9c4b3907dbd346c78d8417397461f020104eb26297adcb6cb74985f64089e2011d5807476c3c11abfef4e6c8db80437cd0a239f85b28b375b6c9a2c768ffda8ee1bc3e22bce3dee96fffe0eb59b3f7577fb54c40040f07eb61ae8b796d006643e8e0158c7fb2e2526a98f10466022ad0457c30adebdafc069fb11e2b1810a109cea1f18fc8796d4d05b39cdcd6ec09da9a2d66d424397927522c29c24217098559427a3646cb3248e3227a71096f42d7c379ec0502696c9df3d8399fecc70f179757f096fa03252c9e6fab2564d9e88b686d6a26826ebd36abcecad022e5b284c57dacaf662a9866158f51faf23eb2b1861b7fd72315f17396090c77dd8de15d54d58c20abd9c3d9e4ec5a88fcb1ca08df54696497d52396ff834afc81294b873e38aa6631cb27fc46ec16cbe8fd6114fd10fc7225104c1c0624bce4c0aa7c9597096b75a7a73199a6681c99af7847f352eef6dbed36576acf05ee77a8766aa31abac8edfeb4590b6cf642364ac9cd169590a71b75b246a1d6659317bc2c047bf80e959d3df8');
INSERT INTO public.runs VALUES ('897f350f5e0110f062c6d07efaf814eeadb28cd963b9e6e8a3b7144f77dddf82', '15.0.6', '2027-01-04 14:02:04.889859', '\x78019553518bdb300cfe2bc2a3b481a471d25edb0b6c5036067d188cdbd8cbb23b9c58e999257670ecb052eebf4fce75bb1bdb1833c6b225fb93f4493e33618f232b3eb3ae553631bd633153baf76e1914744892dae811ad4b8455ee3e7126197a65c7c9343deaadd22ea1d7a271689346a8d65b7cb24b3588aac5c4dd5b1452e96330195a8c77e4887d89596d24b2228bd9e0246959c1c84c7bb496f64ff1147991f102486d6c01f3a11f9787bd9473303d4db4424b78c1a1f383830a6197669b7495a79b7552290714261ed182b13062ed4898e66f7746d17a1cc28516f5d1dd439eaed2751a10c3fbd76672e7d488f04e38abbefd132b86ca3b381a077395cd4b0d301b7c072f61e27529a454301331cc2a284065e1c265dc96fa370ab47158c08008b5b716b57bccdf29a30b9871822dd90f7a4ab6985199396193c822c25fa82c26271124af265f690a4918240f37f0c6773dec433529d1a9f8fb50fb0e9daa3f9a0fef0f379fe02d9519252cfedc1d11a4e90448b2d425abbc6a9dd2cbce48df220514c1e21c522c59e375bd0ccb33ed6d55f1c798031597b8c3362a1e79f9ff0c03971767169db714d462c62f5c4c3c2ca280fd10c139441398bc73a71e89ca5fd98a613875775a74c154322a5cc91e02a73f5108e3f99108d0a19f91b892032bf892e7316b55a72e9d7ef90853d77fc513b5fcee7adbacae7873853ccb78c33779bd917c8b8d6876d91ae91f55f9ae96d79b55758d1bdc8955b5cdd6eb66bb955236bb9c3d7c07de1d287f');
INSERT INTO public.runs VALUES ('844c189cad42112ef5c063b2be7d0934256e6838cb79642938ec35ec7f728f8f', '14.0.6', '2027-01-04 14:02:05.028936', '\x780195526d8bd43010fe2b4364d95d68b7afbbdb2d281c8a701f0439c52fd693b499ee05dba4a4d3e271dc7fbf496f5544440ca533c9bc3ecfcc8390ee3c8bf2b3e83bed423b90088436c3443bffc097306cac99d151289da6bb906c380edacd8b6970da50c881b22574612b7537395c4c4b3ea547597718d29d43a9b4397b93e59f9d886b882f8168ac425126811849f1ab28059b5947e758ffd54a9996495c023f5b57c27a1ce6ddf595526bb0037fe8a451f022867e1a096a84224a0e519646873cac3501b7896774601dccd8100bdbfecd6796dd84a377e8d09ce90ed2288bf2c867f4f1afed528ef48cf04e92d3dfff992b807a22385b82b54ed69501588d530f2f61a1742795d2b09201ac6a284127dee1726e2bf30705c61296302242333987869ef193b6a68455cc692bf1839e4a6c563ce19873b348b69c7fa393808b6c217cb5d48a2208fd61797d036fa67e802b3f4d06baccfdca8fbd47d2cd47fbe1fdf5cd2778cb63460551b4c4b1ac4c25ea4977a4cdae9d4cc355b7b079a8cc6d5dc7cf0d785c9726bcba2d1716febb59f0d848ed1cd2e4b8ea66155f302d7836dbca3c6ee161bcefbf1ad9e3c205d35b8900e87ef0f7dfe13f7a427e8656c6ef1ef2c2ab5194f12e4e03d1e95e5fb6f2b2b4cb867ec37b5ecf22cf9ba4383552e56992a4d8ee9bf890d5698d47159fb23cdd1ff0506445531f4f873c3d650536d91e9b637b4c8bb668c5e3136d190bc2');
INSERT INTO public.standings VALUES (1, 1, '2027-01-04 14:02:05.07027', NULL, true, 'reproduces', '', false, false, false, 'cfd04f18d81c', '''spirv.IAdd'' operand has an unsupported type (i1)', 'type-constraint', 'SPIR-V', '', '', '');
INSERT INTO public.threads VALUES (1, '\x780175515d4fc3300cfc2b56d0349096f583325024103cf2ce130cad699b6d416d521ca7129af6df71bb8a37a4ca562e97f3f97a1264a93542099b816e1a4bd63bb0019c27a8bd1b0c9269c44af43e5010eae3242adffc30bfec5a8bd2f70452ce44a9d1d2519297a1b7389410c8f70158908e36acc03a60bd304ec873b5756539896cdd3eba7a3d1678660fd70badc0662b585463bf01f9c40d4e5b07b008b183479806ad47bfb0d0231146e648404311dd8577c1ced3a0b918448f0a9693c1f5eb4bd32cc1f7fc19d4ae81ab14ba18082a030f49b6496ef36453c8ca127b277330081e79879ab8f9fd7f9c41b7d1f0be552438708e4b9b2de7f99ca48e74f4c809a2e93da78b8cd56834e7bcd3c4789ee6f732cd645abc65854a337557bc8bf3e76a7ac0f76d3b74c958648ffe8bcdb0808b5dc54a2ae33fa5e9c82c066dd8f1624e28c268a6631fdb7687e69bedf1a4bd6ec38ca31dd8c01fc41af52472fe057866b21e');
INSERT INTO public.verdicts VALUES (1, 1, '2027-01-04 14:02:05.07027', 'reproduces', 'cfd04f18d81c', '\x7801ed5adb6edc3610fd15620bc309e05df32251d2022d12e4a90f2d8ab6c84b9c1abc0cd784b59240517602c3409ffa01fd887e58bea443edae9d2b5c0789bd4ed70f5e892287c3e1f070c83917933eaa38f493f92440175a3b18e8270793d8b6b53951bec10fcbda072c3af58dc537ebd5a269fbe80d96f57ed160f30093f9c5c4a7cfc6599a3956da92a50ad1c71a3f4ef6fbce87b3d98f4faddd276d074135969ca89ea8860c4d3f745d1b2258125f77401e79f618db1a1561d186d7d83c154f4ddbf431a04ef153da44b5489d9976d979ec1645e053db00b6984f7efbe5c75fa7cfb1105e75b542b57d9b46f7b4417dc839aaa2075f4772eee309512b45e2898ac4c79e5870bef1a905b12df4a469235175dd9ecf50de12fa7ed5f17ba3bc1ae877942c873e120da43c64f250f043994db547e10d8e1102690371fe15d8690dcd0215380313b1ac759f6a70a6ea0115c10aeb16fc501c6687497c12f6ac1d8d1cfd19909f540cfed58db20ed000912c7064fb9eede3b89cf2b56f16c79dea937fa0f9cf20c4a90a68a1696ca7e39462bdb6c3cf2f26d7333c79898d8342bb60393ef71d18efd061e6310c707980aea6fa64fc66a8ebf7e70305d638f17d9a32ce676c5662099a69e59be862ab46a3b5362fe81610cdc9d8dfc5c4f930b666d98ccee428ef16d22e51e1e8978043475f7a7131496e913cfb4a5c3b44f4abe468c94228df424c0f9fe7e5680bd43c75d0a9d027a7dd2d2a34c23b8bea1a386eb7a4b670153d5bada2a769112d0151f4f7360153c2a5dbafa3ba5da0dff8a61be22ca1f49ccf199d1308a10d738268f4600d77d410b2d70f4bf23d19f166a6acf5644f1d903d4de6c4b35461fdf7c751f3810910a0614e7a00628610700358394e42f039d9a328f6086169659ea3c9a33d15161465e30f7b8cf271073ac04e1e93e90ff883731386e6f814d25654669961656594cd38631c5c6ea8149a6b282cad44c67309b214a5d14525335e89128cc8c114aee0a52b5d1206e738fd6bb40ac3b841baa13153dc5b6b047eac82435faa71eb4b1f66e91f79f3e73fe40979f3d7dfe4fa15abd66ddfa3624ed53d24f01a9ad3a63d6f8efbd74d54af50e3242eedd3f571dbd49b9ab8c27cbf54889a1b10f50dee29de1eaf607dd50c10f42da2381d2d800f6cb52de08e9f5e2e0fde82c77c8db63b78bceb98e3c1ae72f4ccaf1764ecc031e1e31d8363553891539703658c3a2ab9919616e0942b5906a0ace6a5b115026605124a2574c1b2cc1585b5d6951c1de22d70bc4730933b307b7007a82d8cf6bee099e946387bfb7cfdc0c2e4bb89f63606ba5dbce778696dc69c968a1659ce9ccd332e644e6599596664a59dd15a4a69b4ca352d34d554b0222f4a4b4d09db0369c50ed2769076f335d0276e8f7e7ebe4d1748df16187e29936f338c7259e4394686ae50785296e0a4cb9cc1179b1795111a0fc8da1ae76c9683d3b6ca5c29403bc10d658a33bd359161855792056ab33be6def53177b37fa704c2030b70eef7a0fb800db7cd90262dab0a0d4a98dc88523aaa30f5458d2c32919785e1a2b295a378ee15852998ae8c345c6bce94056b2b4ab705d2385d67597690b683b48f662757c9c63b4c107e5bf1ddbb86db6648c35446ae780ecaa98cd3921725cb85c1d80d531b8037791930eda05278cd67a9d595d2450618c869491d47c4db1a48633b48db1d766f3eecbebb327751da679245b619d214a31cf3b134b7428ac2e9ca99cc948c8a923b93f2143c2b2c63b9350ad3b74c83d542cb3c63b284bc1063f2f73a5f7b7f29892b2ecc2e4a7b3851daff88d3f51543b6edb2e236839d43f6492e68653513822a8e0751211d9e4e3359982ccfa1507925805aa573558294c0b95018ef1924b0387abfc90ac4d6916b975883d76c3bb6e195b04d4e966d32196c7317777582e59bb86f8d962872a1467a223e7dc8b44352a7458663ea70fcbe22a11eaf5cf99a45f5d5ef4f3e08433ec6e169835f8c7cdc7802e9fa0b494f0bd2211317c39644775a8f4287f6149a63a42f9eae4b866e11d29dc3c8d10d4808baa6143d415a15929f12a12a31abd2ef9af3442efe939f23ef7208cd8aaab5a2655d1e35a81012249748f14d1a5c8c6462ec3631d4a66d97f4459e55fa34992652efc758a52f1393e96d2ac025f244ed6233483b74b54ffce0718897ff0214ec5dd1');
SELECT pg_catalog.setval('public.issues_id_seq', 1, true);
SELECT pg_catalog.setval('public.standings_id_seq', 1, true);
SELECT pg_catalog.setval('public.verdicts_id_seq', 1, true);
ALTER TABLE ONLY dbos.application_versions
    ADD CONSTRAINT application_versions_pkey PRIMARY KEY (version_id);
ALTER TABLE ONLY dbos.application_versions
    ADD CONSTRAINT application_versions_version_name_key UNIQUE (version_name);
ALTER TABLE ONLY dbos.dbos_migrations
    ADD CONSTRAINT dbos_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY dbos.durable_object_state
    ADD CONSTRAINT durable_object_state_pkey PRIMARY KEY (application_name, object_name, object_id, key);
ALTER TABLE ONLY dbos.event_dispatch_kv
    ADD CONSTRAINT event_dispatch_kv_pkey PRIMARY KEY (service_name, workflow_fn_name, key);
ALTER TABLE ONLY dbos.external_objects
    ADD CONSTRAINT external_objects_pkey PRIMARY KEY (store_id, object_key);
ALTER TABLE ONLY dbos.notifications
    ADD CONSTRAINT notifications_pkey PRIMARY KEY (message_uuid);
ALTER TABLE ONLY dbos.operation_outputs
    ADD CONSTRAINT operation_outputs_pkey PRIMARY KEY (workflow_uuid, function_id);
ALTER TABLE ONLY dbos.queues
    ADD CONSTRAINT queues_name_key UNIQUE (name);
ALTER TABLE ONLY dbos.queues
    ADD CONSTRAINT queues_pkey PRIMARY KEY (queue_id);
ALTER TABLE ONLY dbos.streams
    ADD CONSTRAINT streams_pkey PRIMARY KEY (workflow_uuid, key, "offset");
ALTER TABLE ONLY dbos.workflow_events_history
    ADD CONSTRAINT workflow_events_history_pkey PRIMARY KEY (workflow_uuid, function_id, key);
ALTER TABLE ONLY dbos.workflow_events
    ADD CONSTRAINT workflow_events_pkey PRIMARY KEY (workflow_uuid, key);
ALTER TABLE ONLY dbos.workflow_input
    ADD CONSTRAINT workflow_input_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY dbos.workflow_output
    ADD CONSTRAINT workflow_output_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY dbos.workflow_schedules
    ADD CONSTRAINT workflow_schedules_pkey PRIMARY KEY (schedule_id);
ALTER TABLE ONLY dbos.workflow_schedules
    ADD CONSTRAINT workflow_schedules_schedule_name_key UNIQUE (schedule_name);
ALTER TABLE ONLY dbos.workflow_status
    ADD CONSTRAINT workflow_status_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkey PRIMARY KEY (version_num);
ALTER TABLE ONLY public.backlog_comments
    ADD CONSTRAINT backlog_comments_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.backlog_issues
    ADD CONSTRAINT backlog_issues_pkey PRIMARY KEY (repo_id, number);
ALTER TABLE ONLY public.charges
    ADD CONSTRAINT charges_pkey PRIMARY KEY (job);
ALTER TABLE ONLY public.checks
    ADD CONSTRAINT checks_pkey PRIMARY KEY (issue_id);
ALTER TABLE ONLY public.cursors
    ADD CONSTRAINT cursors_pkey PRIMARY KEY (repo_id, name);
ALTER TABLE ONLY public.issues
    ADD CONSTRAINT issues_key_key UNIQUE (key);
ALTER TABLE ONLY public.issues
    ADD CONSTRAINT issues_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.report_schedules
    ADD CONSTRAINT report_schedules_pkey PRIMARY KEY (tracking_issue);
ALTER TABLE ONLY public.reports
    ADD CONSTRAINT reports_pkey PRIMARY KEY (edition, tracking_issue);
ALTER TABLE ONLY public.repository_names
    ADD CONSTRAINT repository_names_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.standings
    ADD CONSTRAINT standings_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.threads
    ADD CONSTRAINT threads_pkey PRIMARY KEY (issue_id);
ALTER TABLE ONLY public.verdicts
    ADD CONSTRAINT verdicts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);
CREATE INDEX idx_application_versions_owner_timestamp ON dbos.application_versions USING btree (application_name, version_timestamp DESC);
CREATE INDEX idx_application_versions_timestamp ON dbos.application_versions USING btree (version_timestamp DESC);
CREATE INDEX idx_external_objects_store_created_at ON dbos.external_objects USING btree (store_id, created_at);
CREATE INDEX idx_operation_outputs_completed_at_function_name_v2 ON dbos.operation_outputs USING btree (completed_at_epoch_ms, function_name) INCLUDE (application_name);
CREATE INDEX idx_operation_outputs_retention ON dbos.operation_outputs USING btree (retention_timestamp);
CREATE INDEX idx_workflow_input_retention ON dbos.workflow_input USING btree (retention_timestamp);
CREATE INDEX idx_workflow_output_retention ON dbos.workflow_output USING btree (retention_timestamp);
CREATE INDEX idx_workflow_status_archive_pending ON dbos.workflow_status USING btree (application_name, completed_at, workflow_uuid) WHERE (archive_pending IS TRUE);
CREATE INDEX idx_workflow_status_attributes ON dbos.workflow_status USING gin (attributes) WHERE (attributes IS NOT NULL);
CREATE INDEX idx_workflow_status_completed_at ON dbos.workflow_status USING btree (completed_at) WHERE (completed_at IS NOT NULL);
CREATE INDEX idx_workflow_status_deadline_v2 ON dbos.workflow_status USING btree (workflow_deadline_epoch_ms) WHERE ((status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text, 'DELAYED'::text, 'SUSPENDED'::text])) AND (workflow_deadline_epoch_ms IS NOT NULL));
CREATE INDEX idx_workflow_status_delayed ON dbos.workflow_status USING btree (delay_until_epoch_ms) WHERE (status = 'DELAYED'::text);
CREATE INDEX idx_workflow_status_failed ON dbos.workflow_status USING btree (status, created_at) WHERE (status = ANY (ARRAY['ERROR'::text, 'CANCELLED'::text, 'MAX_RECOVERY_ATTEMPTS_EXCEEDED'::text]));
CREATE INDEX idx_workflow_status_forked_from ON dbos.workflow_status USING btree (forked_from) WHERE (forked_from IS NOT NULL);
CREATE INDEX idx_workflow_status_in_flight_v2 ON dbos.workflow_status USING btree (queue_name, status, priority, created_at) INCLUDE (application_name) WHERE (status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text]));
CREATE INDEX idx_workflow_status_object ON dbos.workflow_status USING btree (object_name, created_at) INCLUDE (application_name) WHERE (object_name IS NOT NULL);
CREATE INDEX idx_workflow_status_object_id ON dbos.workflow_status USING btree (object_id, created_at) INCLUDE (application_name) WHERE (object_id IS NOT NULL);
CREATE INDEX idx_workflow_status_parent_workflow_id ON dbos.workflow_status USING btree (parent_workflow_id) WHERE (parent_workflow_id IS NOT NULL);
CREATE INDEX idx_workflow_status_partition_dequeue_v3 ON dbos.workflow_status USING btree (queue_name, status, queue_partition_key, priority, created_at, workflow_uuid) INCLUDE (application_name) WHERE ((status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text])) AND (queue_partition_key IS NOT NULL));
CREATE INDEX idx_workflow_status_pending ON dbos.workflow_status USING btree (created_at) WHERE (status = 'PENDING'::text);
CREATE INDEX idx_workflow_status_rate_limited ON dbos.workflow_status USING btree (queue_name, started_at_epoch_ms) WHERE (rate_limited = true);
CREATE INDEX idx_workflow_status_schedule_name ON dbos.workflow_status USING btree (schedule_name) WHERE (schedule_name IS NOT NULL);
CREATE INDEX idx_workflow_status_started_at ON dbos.workflow_status USING btree (started_at_epoch_ms) WHERE (started_at_epoch_ms IS NOT NULL);
CREATE INDEX idx_workflow_status_suspended ON dbos.workflow_status USING btree (delay_until_epoch_ms) WHERE (status = 'SUSPENDED'::text);
CREATE INDEX idx_workflow_topic ON dbos.notifications USING btree (destination_uuid, topic);
CREATE UNIQUE INDEX uq_application_versions_owner_version ON dbos.application_versions USING btree (application_name, version_name) WHERE (application_name IS NOT NULL);
CREATE UNIQUE INDEX uq_application_versions_unclaimed_version ON dbos.application_versions USING btree (version_name) WHERE (application_name IS NULL);
CREATE UNIQUE INDEX uq_workflow_status_dedup_id ON dbos.workflow_status USING btree (queue_name, deduplication_id) WHERE (deduplication_id IS NOT NULL);
CREATE INDEX workflow_status_created_at_index ON dbos.workflow_status USING btree (created_at);
CREATE INDEX ix_backlog_comments_issue ON public.backlog_comments USING btree (repo_id, number);
CREATE INDEX ix_charges_account ON public.charges USING btree (account);
CREATE INDEX ix_issues_repo ON public.issues USING btree (repo, is_private);
CREATE INDEX ix_standings_issue_time ON public.standings USING btree (issue_id, since, until);
CREATE INDEX ix_standings_signature_id ON public.standings USING btree (signature_id);
CREATE INDEX ix_verdicts_issue_time ON public.verdicts USING btree (issue_id, created_at);
CREATE INDEX ix_verdicts_signature_id ON public.verdicts USING btree (signature_id);
CREATE TRIGGER dbos_notifications_trigger AFTER INSERT ON dbos.notifications FOR EACH ROW EXECUTE FUNCTION dbos.notifications_function();
ALTER TABLE ONLY dbos.notifications
    ADD CONSTRAINT notifications_destination_uuid_fkey FOREIGN KEY (destination_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.streams
    ADD CONSTRAINT streams_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.workflow_events_history
    ADD CONSTRAINT workflow_events_history_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.workflow_events
    ADD CONSTRAINT workflow_events_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY public.checks
    ADD CONSTRAINT checks_issue_id_fkey FOREIGN KEY (issue_id) REFERENCES public.issues(id);
ALTER TABLE ONLY public.standings
    ADD CONSTRAINT standings_issue_id_fkey FOREIGN KEY (issue_id) REFERENCES public.issues(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.threads
    ADD CONSTRAINT threads_issue_id_fkey FOREIGN KEY (issue_id) REFERENCES public.issues(id);
ALTER TABLE ONLY public.verdicts
    ADD CONSTRAINT verdicts_issue_id_fkey FOREIGN KEY (issue_id) REFERENCES public.issues(id);
