BEGIN TRANSACTION;
CREATE TABLE application_versions (
    version_id TEXT NOT NULL PRIMARY KEY,
    version_name TEXT NOT NULL UNIQUE,
    version_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL);
INSERT INTO "application_versions" VALUES('a094bedd-6725-4ff7-84f8-8c1d15bd50d7','1',1799071305000,1799071305000,'mlir-triage');
CREATE TABLE dbos_migrations (version INTEGER NOT NULL PRIMARY KEY);
INSERT INTO "dbos_migrations" VALUES(142);
CREATE TABLE "durable_object_state" (
    "application_name" TEXT NOT NULL,
    "object_name" TEXT NOT NULL,
    "object_id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "serialization" TEXT,
    "updated_at" INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    PRIMARY KEY ("application_name", "object_name", "object_id", "key")
);
CREATE TABLE "external_objects" (
    "object_key" TEXT NOT NULL,
    "store_id" TEXT NOT NULL,
    "workflow_uuid" TEXT NOT NULL,
    "created_at" INTEGER NOT NULL,
    PRIMARY KEY ("store_id", "object_key")
);
CREATE TABLE notifications (
    message_uuid TEXT NOT NULL DEFAULT (hex(randomblob(16))) PRIMARY KEY,
    destination_uuid TEXT NOT NULL,
    topic TEXT,
    message TEXT NOT NULL,
    created_at_epoch_ms INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000), "serialization" TEXT DEFAULT NULL, "consumed" BOOLEAN NOT NULL DEFAULT FALSE, consumed_by_function_id INTEGER,
    FOREIGN KEY (destination_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE "operation_outputs" (
    workflow_uuid TEXT NOT NULL,
    function_id INTEGER NOT NULL,
    function_name TEXT NOT NULL DEFAULT '',
    output TEXT,
    error TEXT,
    child_workflow_id TEXT,
    started_at_epoch_ms INTEGER,
    completed_at_epoch_ms INTEGER,
    serialization TEXT,
    application_name TEXT DEFAULT NULL,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    PRIMARY KEY (workflow_uuid, function_id)
);
INSERT INTO "operation_outputs" VALUES('once 9b3999fa-2347-4d00-ba5f-4668fedefc60',1,'attempt','null',NULL,NULL,1799071307297,1799071307345,'portable_json','mlir-triage',1799071307000);
INSERT INTO "operation_outputs" VALUES('once 67231456-1c6a-4b3c-8e7a-ef41359d9ff2',1,'attempt','null',NULL,NULL,1799071307311,1799071307509,'portable_json','mlir-triage',1799071307000);
INSERT INTO "operation_outputs" VALUES('done',1,'attempt','null',NULL,NULL,1799071307356,1799071310238,'portable_json','mlir-triage',1799071310000);
CREATE TABLE queues (
    queue_id TEXT PRIMARY KEY DEFAULT (hex(randomblob(16))),
    name TEXT NOT NULL UNIQUE,
    concurrency INTEGER,
    worker_concurrency INTEGER,
    rate_limit_max INTEGER,
    rate_limit_period_sec REAL,
    priority_enabled BOOLEAN NOT NULL DEFAULT FALSE,
    partition_queue BOOLEAN NOT NULL DEFAULT FALSE,
    polling_interval_sec REAL NOT NULL DEFAULT 1.0,
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    updated_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL, "partition_concurrency" INTEGER DEFAULT NULL, "partition_worker_concurrency" INTEGER DEFAULT NULL, "partition_rate_limit_max" INTEGER DEFAULT NULL, "partition_rate_limit_period_sec" REAL DEFAULT NULL);
INSERT INTO "queues" VALUES('D1BF1E8536D1A95C440D3BB6B430D628','control',NULL,4,NULL,NULL,1,1,0.5,1799071305000,1799071305616,'mlir-triage',1,NULL,NULL,NULL);
INSERT INTO "queues" VALUES('16AF382C0BADAD8C86DCF1B441BA6DD3','issues',NULL,2,NULL,NULL,1,1,0.5,1799071305000,1799071305660,'mlir-triage',1,NULL,NULL,NULL);
CREATE TABLE streams (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    "offset" INTEGER NOT NULL, function_id INTEGER NOT NULL DEFAULT 0, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key, "offset"),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_events (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_events_history (
    workflow_uuid TEXT NOT NULL,
    function_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, function_id, key),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid)
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_input (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    inputs TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_input" VALUES('done','{"namedArgs":{},"positionalArgs":["{\"id\":\"done\",\"task\":{\"type\":\"Refresh\",\"repo\":\"llvm/llvm-project\",\"number\":1,\"account\":\"\"},\"delay_seconds\":0,\"round\":0,\"failures\":0}"]}',1799071302000);
INSERT INTO "workflow_input" VALUES('once 67231456-1c6a-4b3c-8e7a-ef41359d9ff2','{"namedArgs":{},"positionalArgs":["{\"id\":\"once 67231456-1c6a-4b3c-8e7a-ef41359d9ff2\",\"task\":{\"type\":\"Poll\",\"repo\":\"llvm/llvm-project\"},\"delay_seconds\":0,\"round\":0,\"failures\":0}"]}',1799071305000);
INSERT INTO "workflow_input" VALUES('once 9b3999fa-2347-4d00-ba5f-4668fedefc60','{"namedArgs":{},"positionalArgs":["{\"id\":\"once 9b3999fa-2347-4d00-ba5f-4668fedefc60\",\"task\":{\"type\":\"FindBuilds\"},\"delay_seconds\":0,\"round\":0,\"failures\":0}"]}',1799071305000);
INSERT INTO "workflow_input" VALUES('new issue round 1','{"namedArgs":{},"positionalArgs":["{\"id\":\"new issue\",\"task\":{\"type\":\"Refresh\",\"repo\":\"llvm/llvm-project\",\"number\":3,\"account\":\"reporter\"},\"delay_seconds\":0,\"round\":1,\"failures\":1}"]}',1799071311000);
INSERT INTO "workflow_input" VALUES('closed','{"namedArgs":{},"positionalArgs":["{\"id\":\"closed\",\"task\":{\"type\":\"SyncState\",\"repo\":\"llvm/llvm-project\",\"number\":1},\"delay_seconds\":0,\"round\":0,\"failures\":0}"]}',1799071311000);
INSERT INTO "workflow_input" VALUES('for the GPU','{"namedArgs":{},"positionalArgs":["{\"id\":\"for the GPU\",\"task\":{\"type\":\"RunCommand\",\"repo\":\"llvm/llvm-project\",\"number\":1,\"comment_id\":7,\"command\":{\"verb\":\"rerun\",\"bounds\":null,\"device\":\"gpu\"}},\"delay_seconds\":0,\"round\":0,\"failures\":0}"]}',1799071311000);
INSERT INTO "workflow_input" VALUES('recheck on the GPU','{"namedArgs":{},"positionalArgs":["{\"id\":\"recheck on the GPU\",\"task\":{\"type\":\"Recheck\",\"sweep\":\"sweep\",\"listed_at\":1799071311.8907971,\"issue_id\":1,\"number\":1,\"status\":\"reproduces\",\"device\":\"gpu\"},\"delay_seconds\":0,\"round\":0,\"failures\":0}"]}',1799071311000);
CREATE TABLE workflow_output (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    output TEXT,
    error TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_output" VALUES('once 9b3999fa-2347-4d00-ba5f-4668fedefc60','null',NULL,1799071307000);
INSERT INTO "workflow_output" VALUES('once 67231456-1c6a-4b3c-8e7a-ef41359d9ff2','null',NULL,1799071307000);
INSERT INTO "workflow_output" VALUES('done','null',NULL,1799071310000);
CREATE TABLE workflow_schedules (
    schedule_id TEXT PRIMARY KEY,
    schedule_name TEXT NOT NULL UNIQUE,
    workflow_name TEXT NOT NULL,
    workflow_class_name TEXT,
    schedule TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'ACTIVE',
    context TEXT NOT NULL
, "last_fired_at" TEXT DEFAULT NULL, "automatic_backfill" BOOLEAN NOT NULL DEFAULT FALSE, "cron_timezone" TEXT DEFAULT NULL, "queue_name" TEXT DEFAULT NULL, "application_name" TEXT DEFAULT NULL, "object_name" TEXT DEFAULT NULL, "object_id" TEXT DEFAULT NULL, "queue_partition_key" TEXT DEFAULT NULL);
CREATE TABLE workflow_status (
    workflow_uuid TEXT PRIMARY KEY,
    status TEXT,
    name TEXT,
    authenticated_user TEXT,
    assumed_role TEXT,
    authenticated_roles TEXT,
    request TEXT,
    output TEXT,
    error TEXT,
    executor_id TEXT,
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    updated_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    application_version TEXT,
    application_id TEXT,
    class_name TEXT DEFAULT NULL,
    config_name TEXT DEFAULT NULL,
    recovery_attempts INTEGER DEFAULT 0,
    queue_name TEXT,
    workflow_timeout_ms INTEGER,
    workflow_deadline_epoch_ms INTEGER,
    inputs TEXT,
    started_at_epoch_ms INTEGER,
    deduplication_id TEXT,
    priority INTEGER NOT NULL DEFAULT 0
, queue_partition_key TEXT, forked_from TEXT, "owner_xid" TEXT DEFAULT NULL, "parent_workflow_id" TEXT DEFAULT NULL, "serialization" TEXT DEFAULT NULL, "delay_until_epoch_ms" BIGINT DEFAULT NULL, "was_forked_from" BOOLEAN NOT NULL DEFAULT FALSE, "rate_limited" BOOLEAN NOT NULL DEFAULT FALSE, "completed_at" BIGINT, "attributes" TEXT, "schedule_name" TEXT, "debounce_deadline_epoch_ms" BIGINT DEFAULT NULL, "is_debounced" BOOLEAN NOT NULL DEFAULT FALSE, "application_name" TEXT DEFAULT NULL, "creator_xid" TEXT DEFAULT NULL, "suspend_key" TEXT DEFAULT NULL, "archive_pending" BOOLEAN DEFAULT NULL, "result_waiter_ids" TEXT DEFAULT NULL, "object_name" TEXT DEFAULT NULL, "object_id" TEXT DEFAULT NULL);
INSERT INTO "workflow_status" VALUES('done','SUCCESS','job',NULL,NULL,NULL,NULL,NULL,NULL,'vm-24849-ef4b7d55',1799071302000,1799071310000,'1',NULL,NULL,NULL,1,'issues',NULL,NULL,NULL,1799071307000,NULL,0,'1',NULL,NULL,NULL,'portable_json',NULL,0,0,1799071310000,'null',NULL,NULL,0,'mlir-triage','a53d8399-adcb-4af1-b948-6db2c4f7d38f',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('once 67231456-1c6a-4b3c-8e7a-ef41359d9ff2','SUCCESS','job',NULL,NULL,NULL,NULL,NULL,NULL,'vm-24849-ef4b7d55',1799071305000,1799071307000,'1',NULL,NULL,NULL,1,'control',NULL,NULL,NULL,1799071307000,NULL,0,'Poll',NULL,NULL,NULL,'portable_json',NULL,0,0,1799071307000,'null',NULL,NULL,0,'mlir-triage','c758760c-f509-47ba-9361-147220b4dc38',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('once 9b3999fa-2347-4d00-ba5f-4668fedefc60','SUCCESS','job',NULL,NULL,NULL,NULL,NULL,NULL,'vm-24849-ef4b7d55',1799071305000,1799071307000,'1',NULL,NULL,NULL,1,'control',NULL,NULL,NULL,1799071307000,NULL,0,'FindBuilds',NULL,NULL,NULL,'portable_json',NULL,0,0,1799071307000,'null',NULL,NULL,0,'mlir-triage','a47e54eb-a3be-4b88-91eb-167f75a20643',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('new issue round 1','ENQUEUED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1799071311000,1799071311000,'1',NULL,NULL,NULL,0,'issues',NULL,NULL,NULL,NULL,NULL,0,'3',NULL,NULL,NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'mlir-triage','874f5336-f66f-4647-bc4a-5badf6a83d97',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('closed','ENQUEUED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1799071311000,1799071311000,'1',NULL,NULL,NULL,0,'issues',NULL,NULL,NULL,NULL,NULL,0,'1',NULL,NULL,NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'mlir-triage','22caa46a-ef11-4091-b0a7-0d3feeb36960',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('for the GPU','ENQUEUED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1799071311000,1799071311000,'1',NULL,NULL,NULL,0,'device gpu',NULL,NULL,NULL,NULL,NULL,0,'1',NULL,NULL,NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'mlir-triage','cabaddd6-4f26-4aeb-b574-1e3019bf4fa2',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('recheck on the GPU','ENQUEUED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1799071311000,1799071311000,'1',NULL,NULL,NULL,0,'device gpu',NULL,NULL,NULL,NULL,NULL,0,'1',NULL,NULL,NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'mlir-triage','cc7ab989-faa5-4601-ab73-054cd2465dae',NULL,NULL,NULL,NULL,NULL);
CREATE INDEX workflow_status_created_at_index ON workflow_status (created_at);
CREATE INDEX idx_workflow_topic ON notifications (destination_uuid, topic);
CREATE INDEX "idx_workflow_status_delayed" ON "workflow_status" ("delay_until_epoch_ms") WHERE status = 'DELAYED';
CREATE INDEX "idx_workflow_status_forked_from" ON "workflow_status" ("forked_from") WHERE "forked_from" IS NOT NULL;
CREATE INDEX "idx_workflow_status_parent_workflow_id" ON "workflow_status" ("parent_workflow_id") WHERE "parent_workflow_id" IS NOT NULL;
CREATE UNIQUE INDEX "uq_workflow_status_dedup_id" ON "workflow_status" ("queue_name", "deduplication_id") WHERE "deduplication_id" IS NOT NULL;
CREATE INDEX "idx_workflow_status_pending" ON "workflow_status" ("created_at") WHERE "status" = 'PENDING';
CREATE INDEX "idx_workflow_status_failed" ON "workflow_status" ("status", "created_at") WHERE "status" IN ('ERROR', 'CANCELLED', 'MAX_RECOVERY_ATTEMPTS_EXCEEDED');
CREATE INDEX "idx_workflow_status_rate_limited" ON "workflow_status" ("queue_name", "started_at_epoch_ms") WHERE "rate_limited" = TRUE;
CREATE INDEX "idx_workflow_status_completed_at" ON "workflow_status" ("completed_at") WHERE "completed_at" IS NOT NULL;
CREATE INDEX "idx_workflow_status_started_at" ON "workflow_status" ("started_at_epoch_ms") WHERE "started_at_epoch_ms" IS NOT NULL;
CREATE INDEX "idx_workflow_status_schedule_name" ON "workflow_status" ("schedule_name") WHERE "schedule_name" IS NOT NULL;
CREATE UNIQUE INDEX "uq_application_versions_owner_version"
    ON application_versions ("application_name", "version_name")
    WHERE "application_name" IS NOT NULL;
CREATE UNIQUE INDEX "uq_application_versions_unclaimed_version"
    ON application_versions ("version_name")
    WHERE "application_name" IS NULL;
CREATE INDEX idx_workflow_input_retention
    ON workflow_input (retention_timestamp);
CREATE INDEX idx_workflow_output_retention
    ON workflow_output (retention_timestamp);
CREATE INDEX idx_operation_outputs_retention
    ON operation_outputs (retention_timestamp);
CREATE INDEX "idx_workflow_status_in_flight_v2" ON "workflow_status" ("queue_name", "status", "priority", "created_at", "application_name") WHERE "status" IN ('ENQUEUED', 'PENDING');
CREATE INDEX "idx_workflow_status_partition_dequeue_v3" ON "workflow_status" ("queue_name", "status", "queue_partition_key", "priority", "created_at", "workflow_uuid", "application_name") WHERE "status" IN ('ENQUEUED', 'PENDING') AND "queue_partition_key" IS NOT NULL;
CREATE INDEX "idx_operation_outputs_completed_at_function_name_v2" ON "operation_outputs" ("completed_at_epoch_ms", "function_name", "application_name");
CREATE INDEX "idx_application_versions_timestamp" ON "application_versions" ("version_timestamp" DESC);
CREATE INDEX "idx_application_versions_owner_timestamp" ON "application_versions" ("application_name", "version_timestamp" DESC);
CREATE INDEX "idx_workflow_status_suspended" ON "workflow_status" ("delay_until_epoch_ms") WHERE "status" = 'SUSPENDED';
CREATE INDEX "idx_workflow_status_deadline_v2" ON "workflow_status" ("workflow_deadline_epoch_ms") WHERE "status" IN ('ENQUEUED', 'PENDING', 'DELAYED', 'SUSPENDED') AND "workflow_deadline_epoch_ms" IS NOT NULL;
CREATE INDEX "idx_external_objects_store_created_at" ON "external_objects" ("store_id", "created_at");
CREATE INDEX "idx_workflow_status_archive_pending" ON "workflow_status" ("application_name", "completed_at", "workflow_uuid") WHERE "archive_pending" IS TRUE;
CREATE INDEX "idx_workflow_status_object" ON "workflow_status" ("object_name", "created_at", "application_name") WHERE "object_name" IS NOT NULL;
CREATE INDEX "idx_workflow_status_object_id" ON "workflow_status" ("object_id", "created_at", "application_name") WHERE "object_id" IS NOT NULL;
COMMIT;
