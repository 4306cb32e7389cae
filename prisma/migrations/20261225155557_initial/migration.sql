-- CreateEnum
CREATE TYPE "role" AS ENUM ('admin', 'reviewer', 'member');

-- CreateEnum
CREATE TYPE "effect" AS ENUM ('allow', 'ask', 'deny');

-- CreateEnum
CREATE TYPE "thread_kind" AS ENUM ('chat', 'fork', 'subagent', 'test', 'trial');

-- CreateEnum
CREATE TYPE "share_level" AS ENUM ('watch', 'join');

-- CreateEnum
CREATE TYPE "run_status" AS ENUM ('queued', 'running', 'waiting', 'paused', 'done', 'stopped', 'failed');

-- CreateEnum
CREATE TYPE "thumb" AS ENUM ('up', 'down');

-- CreateEnum
CREATE TYPE "call_status" AS ENUM ('pending', 'asking', 'running', 'ok', 'error', 'denied', 'stopped', 'unknown');

-- CreateEnum
CREATE TYPE "action_outcome" AS ENUM ('not_started', 'running', 'done', 'unknown');

-- CreateEnum
CREATE TYPE "approval_status" AS ENUM ('pending', 'approved', 'denied', 'expired', 'withdrawn', 'superseded');

-- CreateEnum
CREATE TYPE "channel_kind" AS ENUM ('mail', 'webhook');

-- CreateEnum
CREATE TYPE "delivery_status" AS ENUM ('pending', 'sent', 'failed', 'skipped');

-- CreateEnum
CREATE TYPE "appeal_status" AS ENUM ('open', 'granted', 'declined', 'lapsed', 'moot');

-- CreateEnum
CREATE TYPE "hold_stage" AS ENUM ('granted', 'sent', 'charged');

-- CreateTable
CREATE TABLE "installation" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "secret_mark" TEXT,
    "restored_at" TIMESTAMPTZ(3),

    CONSTRAINT "installation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "users" (
    "id" UUID NOT NULL,
    "email" TEXT NOT NULL,
    "role" "role" NOT NULL,
    "groups" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "password_hash" TEXT,
    "applied_hash" TEXT,
    "deactivated_at" TIMESTAMPTZ(3),
    "erased_at" TIMESTAMPTZ(3),
    "invited" BOOLEAN NOT NULL DEFAULT false,
    "version" INTEGER NOT NULL DEFAULT 1,
    "last_sign_in_at" TIMESTAMPTZ(3),
    "known_addresses" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "instructions" TEXT NOT NULL DEFAULT '',
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "users_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "sign_ins" (
    "id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "sign_ins_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "password_links" (
    "user_id" UUID NOT NULL,
    "sha256" BYTEA NOT NULL,
    "issuer_id" UUID,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "password_links_pkey" PRIMARY KEY ("user_id")
);

-- CreateTable
CREATE TABLE "rate_limits" (
    "key" VARCHAR(255) NOT NULL,
    "points" INTEGER NOT NULL DEFAULT 0,
    "expire" BIGINT,

    CONSTRAINT "rate_limits_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "api_tokens" (
    "id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "sha256" BYTEA NOT NULL,
    "ending" TEXT NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "last_used_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "api_tokens_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "providers" (
    "name" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "preset" TEXT,
    "dialect" JSONB NOT NULL DEFAULT '{}',
    "base_url" TEXT NOT NULL,
    "sealed_api_key" BYTEA,
    "models" JSONB NOT NULL,
    "slots" INTEGER,
    "rest_until" TIMESTAMPTZ(3),
    "updated_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "providers_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "model_checks" (
    "id" UUID NOT NULL,
    "provider_name" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "bodies" BYTEA[],
    "report" JSONB,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "model_checks_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "provider_slots" (
    "thread_id" UUID NOT NULL,
    "epoch" INTEGER NOT NULL,
    "provider" TEXT NOT NULL,
    "person_id" UUID NOT NULL,
    "round" INTEGER NOT NULL,
    "granted" BOOLEAN NOT NULL DEFAULT false,
    "since" TIMESTAMPTZ(6) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "provider_slots_pkey" PRIMARY KEY ("thread_id","epoch")
);

-- CreateTable
CREATE TABLE "workers" (
    "id" UUID NOT NULL,
    "concurrency" INTEGER NOT NULL,
    "alive_until" TIMESTAMPTZ(3) NOT NULL,
    "host" TEXT NOT NULL,
    "shell" TEXT NOT NULL,
    "shell_fallback_reason" TEXT,

    CONSTRAINT "workers_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "connectors" (
    "name" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "definition" JSON NOT NULL,
    "sealed_headers" BYTEA,
    "sealed_secrets" BYTEA,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "connectors_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "listings" (
    "connector_name" TEXT NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 0,
    "accepted" JSON NOT NULL,
    "pending" JSON NOT NULL,
    "missing" TEXT[],
    "server" JSON,
    "problem" TEXT,
    "checked_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "listings_pkey" PRIMARY KEY ("connector_name")
);

-- CreateTable
CREATE TABLE "credentials" (
    "connector_name" TEXT NOT NULL,
    "person_id" UUID NOT NULL,
    "sealed" BYTEA,
    "version" INTEGER NOT NULL DEFAULT 0,
    "is_refused" BOOLEAN NOT NULL DEFAULT false,
    "refreshing_until" TIMESTAMPTZ(3),
    "state_hash" BYTEA,
    "sealed_attempt" BYTEA,
    "connected_at" TIMESTAMPTZ(3),

    CONSTRAINT "credentials_pkey" PRIMARY KEY ("connector_name","person_id")
);

-- CreateTable
CREATE TABLE "web_access" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "private_hosts" TEXT[],
    "search_url" TEXT,

    CONSTRAINT "web_access_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "agents" (
    "id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "name_key" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "groups" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "removed_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "agents_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "agent_versions" (
    "agent_id" UUID NOT NULL,
    "version" INTEGER NOT NULL,
    "definition" JSONB NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "agent_versions_pkey" PRIMARY KEY ("agent_id","version")
);

-- CreateTable
CREATE TABLE "rules" (
    "name" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "definition" JSONB NOT NULL,

    CONSTRAINT "rules_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "rule_versions" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "definition" JSONB,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "rule_versions_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "remembered_answers" (
    "id" UUID NOT NULL,
    "person_id" UUID NOT NULL,
    "rule_name" TEXT NOT NULL,
    "rule_version" INTEGER NOT NULL,
    "tool" TEXT NOT NULL,
    "thread_id" UUID,
    "approved" BOOLEAN NOT NULL,
    "decider_id" UUID NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "remembered_answers_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "audit_entries" (
    "id" BIGSERIAL NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "actor" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "before" JSON,
    "after" JSON,

    CONSTRAINT "audit_entries_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "threads" (
    "id" UUID NOT NULL,
    "owner_id" UUID NOT NULL,
    "agent_id" UUID NOT NULL,
    "title" TEXT,
    "imported" JSONB,
    "kind" "thread_kind" NOT NULL DEFAULT 'chat',
    "parent_id" UUID,
    "lineage_id" UUID,
    "overrides" JSONB,
    "model" TEXT,
    "effort" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "active_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "threads_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "inheritances" (
    "thread_id" UUID NOT NULL,
    "files" BYTEA NOT NULL,
    "replay" BYTEA,

    CONSTRAINT "inheritances_pkey" PRIMARY KEY ("thread_id")
);

-- CreateTable
CREATE TABLE "past_actions" (
    "lineage_id" UUID NOT NULL,
    "tool" TEXT NOT NULL,

    CONSTRAINT "past_actions_pkey" PRIMARY KEY ("lineage_id","tool")
);

-- CreateTable
CREATE TABLE "agent_tests" (
    "thread_id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "prompt" TEXT NOT NULL,
    "expectations" JSONB NOT NULL,
    "source_run_id" UUID NOT NULL,

    CONSTRAINT "agent_tests_pkey" PRIMARY KEY ("thread_id")
);

-- CreateTable
CREATE TABLE "trials" (
    "thread_id" UUID NOT NULL,
    "test_id" UUID NOT NULL,
    "run_id" UUID NOT NULL,
    "round_id" UUID NOT NULL,
    "label" TEXT NOT NULL,

    CONSTRAINT "trials_pkey" PRIMARY KEY ("thread_id")
);

-- CreateTable
CREATE TABLE "shares" (
    "id" UUID NOT NULL,
    "thread_id" UUID NOT NULL,
    "person_id" UUID,
    "group_name" TEXT,
    "level" "share_level" NOT NULL,

    CONSTRAINT "shares_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "journals" (
    "thread_id" UUID NOT NULL,
    "seq" INTEGER NOT NULL DEFAULT 0,
    "epoch" INTEGER NOT NULL DEFAULT 0,
    "lease_until" TIMESTAMPTZ(3),
    "inbox_seq" INTEGER NOT NULL DEFAULT 0,
    "idle_leases" INTEGER NOT NULL DEFAULT 0,
    "partial_reply" BYTEA,

    CONSTRAINT "journals_pkey" PRIMARY KEY ("thread_id")
);

-- CreateTable
CREATE TABLE "events" (
    "thread_id" UUID NOT NULL,
    "seq" INTEGER NOT NULL,
    "type" TEXT NOT NULL,
    "payload" BYTEA NOT NULL,

    CONSTRAINT "events_pkey" PRIMARY KEY ("thread_id","seq")
);

-- CreateTable
CREATE TABLE "inbox_items" (
    "thread_id" UUID NOT NULL,
    "seq" INTEGER NOT NULL,
    "payload" BYTEA NOT NULL,

    CONSTRAINT "inbox_items_pkey" PRIMARY KEY ("thread_id","seq")
);

-- CreateTable
CREATE TABLE "runs" (
    "id" UUID NOT NULL,
    "thread_id" UUID NOT NULL,
    "person_id" UUID NOT NULL,
    "ordinal" INTEGER NOT NULL,
    "status" "run_status" NOT NULL DEFAULT 'queued',
    "reason" TEXT,
    "message" TEXT,
    "agent_version" INTEGER,
    "stopping" BOOLEAN NOT NULL DEFAULT false,
    "is_inherited" BOOLEAN NOT NULL DEFAULT false,
    "parent_run_id" UUID,
    "parent_call_id" TEXT,
    "brief" BYTEA,
    "request_count" INTEGER NOT NULL DEFAULT 0,
    "cost_micro_usd" BIGINT NOT NULL DEFAULT 0,
    "reply_seq" INTEGER,
    "first_seq" INTEGER NOT NULL DEFAULT 0,
    "last_seq" INTEGER NOT NULL DEFAULT 0,
    "is_indexed" BOOLEAN NOT NULL DEFAULT false,
    "indexed_at" TIMESTAMPTZ(3),
    "admitted" BOOLEAN NOT NULL DEFAULT false,
    "wake_count" INTEGER NOT NULL DEFAULT 0,
    "woken_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "runs_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "run_digests" (
    "run_id" UUID NOT NULL,
    "seq" INTEGER NOT NULL,
    "prompt" TEXT NOT NULL,
    "models" TEXT[],
    "tools" TEXT[],
    "findings" TEXT[],
    "worked_ms" BIGINT NOT NULL,
    "trace" BYTEA,

    CONSTRAINT "run_digests_pkey" PRIMARY KEY ("run_id")
);

-- CreateTable
CREATE TABLE "run_words" (
    "run_id" UUID NOT NULL,
    "words" tsvector NOT NULL,

    CONSTRAINT "run_words_pkey" PRIMARY KEY ("run_id")
);

-- CreateTable
CREATE TABLE "ratings" (
    "run_id" UUID NOT NULL,
    "person_id" UUID NOT NULL,
    "thumb" "thumb" NOT NULL,
    "note" TEXT,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "reviewer" TEXT,

    CONSTRAINT "ratings_pkey" PRIMARY KEY ("run_id","person_id")
);

-- CreateTable
CREATE TABLE "comments" (
    "id" UUID NOT NULL,
    "run_id" UUID NOT NULL,
    "request" INTEGER NOT NULL,
    "person_id" UUID NOT NULL,
    "text" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "comments_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "message_keys" (
    "thread_id" UUID NOT NULL,
    "person_id" UUID NOT NULL,
    "key" TEXT NOT NULL,
    "text_sha256" BYTEA NOT NULL,
    "run_id" UUID NOT NULL,

    CONSTRAINT "message_keys_pkey" PRIMARY KEY ("thread_id","person_id","key")
);

-- CreateTable
CREATE TABLE "calls" (
    "run_id" UUID NOT NULL,
    "id" TEXT NOT NULL,
    "reply_seq" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "tool" TEXT NOT NULL,
    "status" "call_status" NOT NULL,
    "action" "action_outcome",
    "effect" "effect",
    "rule" TEXT,
    "rule_version" INTEGER,
    "facts" TEXT,
    "judged_at" TIMESTAMPTZ(3),

    CONSTRAINT "calls_pkey" PRIMARY KEY ("run_id","id")
);

-- CreateTable
CREATE TABLE "approvals" (
    "id" UUID NOT NULL,
    "run_id" UUID NOT NULL,
    "call_id" TEXT NOT NULL,
    "seq" INTEGER NOT NULL,
    "status" "approval_status" NOT NULL DEFAULT 'pending',
    "approvers" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "reminded_at" TIMESTAMPTZ(3),
    "announced" "approval_status",
    "decided_at" TIMESTAMPTZ(3),
    "decider_id" TEXT,
    "decider_name" TEXT,
    "note" TEXT,
    "edited_input" TEXT,

    CONSTRAINT "approvals_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "requests" (
    "run_id" UUID NOT NULL,
    "n" INTEGER NOT NULL,
    "seq" INTEGER NOT NULL,
    "is_summary" BOOLEAN NOT NULL DEFAULT false,
    "sha256" BYTEA NOT NULL,
    "recipe" BYTEA NOT NULL,
    "reply" BYTEA,

    CONSTRAINT "requests_pkey" PRIMARY KEY ("run_id","n")
);

-- CreateTable
CREATE TABLE "request_pieces" (
    "thread_id" UUID NOT NULL,
    "sha256" BYTEA NOT NULL,
    "payload" BYTEA NOT NULL,

    CONSTRAINT "request_pieces_pkey" PRIMARY KEY ("thread_id","sha256")
);

-- CreateTable
CREATE TABLE "blobs" (
    "sha256" TEXT NOT NULL,
    "content" BYTEA NOT NULL,

    CONSTRAINT "blobs_pkey" PRIMARY KEY ("sha256")
);

-- CreateTable
CREATE TABLE "readings" (
    "sha256" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "packed" BYTEA NOT NULL,

    CONSTRAINT "readings_pkey" PRIMARY KEY ("sha256")
);

-- CreateTable
CREATE TABLE "thread_blobs" (
    "thread_id" UUID NOT NULL,
    "sha256" TEXT NOT NULL,
    "bytes" INTEGER NOT NULL,

    CONSTRAINT "thread_blobs_pkey" PRIMARY KEY ("thread_id","sha256")
);

-- CreateTable
CREATE TABLE "files" (
    "thread_id" UUID NOT NULL,
    "path" TEXT NOT NULL,
    "sha256" TEXT NOT NULL,
    "bytes" INTEGER NOT NULL,
    "changed_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "files_pkey" PRIMARY KEY ("thread_id","path")
);

-- CreateTable
CREATE TABLE "folders" (
    "id" UUID NOT NULL,
    "address" TEXT NOT NULL,
    "address_key" TEXT NOT NULL,
    "owner_id" UUID,
    "group_name" TEXT,
    "creator_id" UUID,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "folders_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "folder_versions" (
    "id" SERIAL NOT NULL,
    "folder_id" UUID NOT NULL,
    "path" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "sha256" TEXT,
    "bytes" INTEGER NOT NULL,
    "is_current" BOOLEAN NOT NULL,
    "author" TEXT NOT NULL,
    "run_id" UUID,
    "saved_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "folder_versions_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "folder_blobs" (
    "folder_id" UUID NOT NULL,
    "sha256" TEXT NOT NULL,
    "bytes" INTEGER NOT NULL,

    CONSTRAINT "folder_blobs_pkey" PRIMARY KEY ("folder_id","sha256")
);

-- CreateTable
CREATE TABLE "mounts" (
    "thread_id" UUID NOT NULL,
    "folder_id" UUID NOT NULL,
    "writable" BOOLEAN NOT NULL,
    "is_copy" BOOLEAN NOT NULL DEFAULT false,
    "is_ended" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "mounts_pkey" PRIMARY KEY ("thread_id","folder_id")
);

-- CreateTable
CREATE TABLE "channels" (
    "kind" "channel_kind" NOT NULL,
    "enabled" BOOLEAN NOT NULL,
    "settings" JSONB NOT NULL,
    "sealed_secret" BYTEA,

    CONSTRAINT "channels_pkey" PRIMARY KEY ("kind")
);

-- CreateTable
CREATE TABLE "deliveries" (
    "id" UUID NOT NULL DEFAULT gen_random_uuid(),
    "channel" "channel_kind" NOT NULL,
    "recipient" TEXT,
    "event" TEXT NOT NULL,
    "notice" JSON NOT NULL,
    "status" "delivery_status" NOT NULL DEFAULT 'pending',
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "due_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "claimed_until" TIMESTAMPTZ(3),
    "problem" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "deliveries_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "demo_receipts" (
    "thread_id" UUID NOT NULL,
    "key" UUID NOT NULL,
    "tool" TEXT NOT NULL,
    "input" TEXT NOT NULL,
    "received_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "demo_receipts_pkey" PRIMARY KEY ("thread_id","key")
);

-- CreateTable
CREATE TABLE "sign_in_settings" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "passwords" BOOLEAN NOT NULL,
    "oidc" JSONB,
    "sealed_client_secret" BYTEA,
    "failure" TEXT,
    "failed_at" TIMESTAMPTZ(3),

    CONSTRAINT "sign_in_settings_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "identities" (
    "issuer" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "user_id" UUID NOT NULL,
    "signed_in_at" TIMESTAMPTZ(3) NOT NULL,
    "proof" TEXT NOT NULL DEFAULT '',

    CONSTRAINT "identities_pkey" PRIMARY KEY ("issuer","subject")
);

-- CreateTable
CREATE TABLE "organisation" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "time_zone" TEXT NOT NULL,
    "working_days" INTEGER[],
    "instructions" TEXT NOT NULL DEFAULT '',
    "retention_days" INTEGER,

    CONSTRAINT "organisation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "budgets" (
    "name" TEXT NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 1,
    "definition" JSONB NOT NULL,

    CONSTRAINT "budgets_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "top_ups" (
    "id" UUID NOT NULL,
    "budget_name" TEXT NOT NULL,
    "account" TEXT NOT NULL,
    "amount" BIGINT NOT NULL,
    "unit" TEXT NOT NULL,
    "granted_by" TEXT,
    "granted_at" TIMESTAMPTZ(3) NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "top_ups_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "appeals" (
    "id" UUID NOT NULL,
    "budget_name" TEXT NOT NULL,
    "account" TEXT NOT NULL,
    "person_id" UUID NOT NULL,
    "status" "appeal_status" NOT NULL DEFAULT 'open',
    "mark" JSONB NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "closed_at" TIMESTAMPTZ(3),
    "decider" TEXT,
    "note" TEXT,
    "top_up_id" UUID,

    CONSTRAINT "appeals_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "budget_warnings" (
    "id" UUID NOT NULL,
    "budget_name" TEXT NOT NULL,
    "account" TEXT NOT NULL,
    "event" TEXT NOT NULL,
    "mark" JSONB NOT NULL,

    CONSTRAINT "budget_warnings_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "holds" (
    "run_id" UUID NOT NULL,
    "request" INTEGER NOT NULL,
    "stage" "hold_stage" NOT NULL,
    "thread_id" UUID NOT NULL,
    "epoch" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "person_id" UUID NOT NULL,
    "accounts" TEXT[],
    "micro_usd" BIGINT NOT NULL,
    "tokens" BIGINT NOT NULL,
    "agent" TEXT,
    "model" TEXT,
    "price" JSONB,
    "max_tokens" INTEGER,

    CONSTRAINT "holds_pkey" PRIMARY KEY ("run_id","request")
);

-- CreateTable
CREATE TABLE "charges" (
    "run_id" UUID NOT NULL,
    "request" INTEGER NOT NULL,
    "thread_id" UUID NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "person_id" UUID NOT NULL,
    "groups" TEXT[],
    "agent" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "price" JSONB,
    "input" BIGINT NOT NULL,
    "cache_read" BIGINT NOT NULL,
    "cache_write" BIGINT NOT NULL,
    "output" BIGINT NOT NULL,
    "micro_usd" BIGINT NOT NULL,
    "saved_micro_usd" BIGINT NOT NULL,
    "estimated" BOOLEAN NOT NULL,

    CONSTRAINT "charges_pkey" PRIMARY KEY ("run_id","request")
);

-- CreateTable
CREATE TABLE "counters" (
    "account" TEXT NOT NULL,
    "minutes" INTEGER NOT NULL,
    "starts_at" TIMESTAMPTZ(3) NOT NULL,
    "micro_usd" BIGINT NOT NULL,
    "tokens" BIGINT NOT NULL,

    CONSTRAINT "counters_pkey" PRIMARY KEY ("account","minutes","starts_at")
);

-- CreateTable
CREATE TABLE "budget_waits" (
    "run_id" UUID NOT NULL,
    "request" INTEGER NOT NULL,
    "budget" TEXT NOT NULL,
    "account" TEXT NOT NULL,
    "since" TIMESTAMPTZ(6) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "least" BIGINT,
    "most" BIGINT,
    "intent" JSONB NOT NULL,

    CONSTRAINT "budget_waits_pkey" PRIMARY KEY ("run_id")
);

-- CreateTable
CREATE TABLE "usage_days" (
    "day" DATE NOT NULL,
    "key" BYTEA NOT NULL,
    "person_id" UUID NOT NULL,
    "groups" TEXT[],
    "agent" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "requests" INTEGER NOT NULL,
    "micro_usd" BIGINT NOT NULL,
    "tokens" BIGINT NOT NULL,
    "cached_tokens" BIGINT NOT NULL,
    "output_tokens" BIGINT NOT NULL,
    "saved_micro_usd" BIGINT NOT NULL,
    "estimated_requests" INTEGER NOT NULL,
    "estimated_micro_usd" BIGINT NOT NULL,
    "unpriced_requests" INTEGER NOT NULL,

    CONSTRAINT "usage_days_pkey" PRIMARY KEY ("day","key")
);

-- CreateTable
CREATE TABLE "usage_runs" (
    "run_id" UUID NOT NULL,
    "thread_id" UUID NOT NULL,
    "person_id" UUID NOT NULL,
    "agent" TEXT NOT NULL,
    "groups" TEXT[],
    "models" TEXT[],
    "first_at" TIMESTAMPTZ(3) NOT NULL,
    "last_at" TIMESTAMPTZ(3) NOT NULL,
    "requests" INTEGER NOT NULL,
    "micro_usd" BIGINT NOT NULL,
    "tokens" BIGINT NOT NULL,
    "estimated" BOOLEAN NOT NULL,

    CONSTRAINT "usage_runs_pkey" PRIMARY KEY ("run_id")
);

-- CreateTable
CREATE TABLE "usage_offsets" (
    "starts_at" TIMESTAMPTZ(3) NOT NULL,
    "minutes" INTEGER NOT NULL,
    "time_zone" TEXT NOT NULL,
    "release" TEXT NOT NULL,

    CONSTRAINT "usage_offsets_pkey" PRIMARY KEY ("starts_at")
);

-- CreateTable
CREATE TABLE "schedules" (
    "id" UUID NOT NULL,
    "owner_id" UUID NOT NULL,
    "agent_id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "prompt" TEXT NOT NULL,
    "cron" TEXT NOT NULL,
    "time_zone" TEXT NOT NULL,
    "folders" JSONB NOT NULL,
    "notify" TEXT[],
    "next_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "schedules_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "firings" (
    "id" UUID NOT NULL,
    "schedule_id" UUID NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "is_manual" BOOLEAN NOT NULL,
    "thread_id" UUID,
    "run_id" UUID,
    "is_skipped" BOOLEAN NOT NULL DEFAULT false,
    "problem" TEXT,
    "is_remembered" BOOLEAN NOT NULL DEFAULT true,
    "announced" TEXT,
    "is_over" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "firings_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "users_email_key" ON "users"("email");

-- CreateIndex
CREATE INDEX "sign_ins_user_id_idx" ON "sign_ins"("user_id");

-- CreateIndex
CREATE UNIQUE INDEX "password_links_sha256_key" ON "password_links"("sha256");

-- CreateIndex
CREATE INDEX "rate_limits_expire_idx" ON "rate_limits"("expire");

-- CreateIndex
CREATE UNIQUE INDEX "api_tokens_sha256_key" ON "api_tokens"("sha256");

-- CreateIndex
CREATE INDEX "api_tokens_user_id_idx" ON "api_tokens"("user_id");

-- CreateIndex
CREATE INDEX "model_checks_provider_name_model_idx" ON "model_checks"("provider_name", "model");

-- CreateIndex
CREATE INDEX "provider_slots_provider_idx" ON "provider_slots"("provider");

-- CreateIndex
CREATE UNIQUE INDEX "credentials_state_hash_key" ON "credentials"("state_hash");

-- CreateIndex
CREATE INDEX "credentials_person_id_idx" ON "credentials"("person_id");

-- CreateIndex
CREATE UNIQUE INDEX "agents_name_key_key" ON "agents"("name_key");

-- CreateIndex
CREATE UNIQUE INDEX "rule_versions_name_version_key" ON "rule_versions"("name", "version");

-- CreateIndex
CREATE INDEX "remembered_answers_person_id_idx" ON "remembered_answers"("person_id");

-- CreateIndex
CREATE INDEX "remembered_answers_thread_id_idx" ON "remembered_answers"("thread_id");

-- CreateIndex
CREATE INDEX "audit_entries_actor_id_idx" ON "audit_entries"("actor", "id");

-- CreateIndex
CREATE INDEX "audit_entries_action_id_idx" ON "audit_entries"("action", "id");

-- CreateIndex
CREATE INDEX "audit_entries_at_idx" ON "audit_entries"("at");

-- CreateIndex
CREATE INDEX "threads_parent_id_idx" ON "threads"("parent_id");

-- CreateIndex
CREATE INDEX "threads_lineage_id_idx" ON "threads"("lineage_id");

-- CreateIndex
CREATE INDEX "threads_owner_id_active_at_id_idx" ON "threads"("owner_id", "active_at" DESC, "id" DESC);

-- CreateIndex
CREATE INDEX "threads_active_at_id_idx" ON "threads"("active_at" DESC, "id" DESC);

-- CreateIndex
CREATE INDEX "trials_test_id_idx" ON "trials"("test_id");

-- CreateIndex
CREATE INDEX "shares_person_id_idx" ON "shares"("person_id");

-- CreateIndex
CREATE INDEX "shares_group_name_idx" ON "shares"("group_name");

-- CreateIndex
CREATE UNIQUE INDEX "shares_thread_id_person_id_key" ON "shares"("thread_id", "person_id");

-- CreateIndex
CREATE UNIQUE INDEX "shares_thread_id_group_name_key" ON "shares"("thread_id", "group_name");

-- CreateIndex
CREATE INDEX "runs_status_person_id_idx" ON "runs"("status", "person_id");

-- CreateIndex
CREATE INDEX "runs_created_at_id_idx" ON "runs"("created_at" DESC, "id" DESC);

-- CreateIndex
CREATE INDEX "runs_person_id_created_at_id_idx" ON "runs"("person_id", "created_at" DESC, "id" DESC);

-- CreateIndex
CREATE INDEX "runs_is_indexed_idx" ON "runs"("is_indexed");

-- CreateIndex
CREATE INDEX "runs_parent_run_id_idx" ON "runs"("parent_run_id");

-- CreateIndex
CREATE UNIQUE INDEX "runs_thread_id_ordinal_key" ON "runs"("thread_id", "ordinal");

-- CreateIndex
CREATE INDEX "run_digests_prompt_idx" ON "run_digests" USING HASH ("prompt");

-- CreateIndex
CREATE INDEX "run_digests_models_idx" ON "run_digests" USING GIN ("models");

-- CreateIndex
CREATE INDEX "run_digests_tools_idx" ON "run_digests" USING GIN ("tools");

-- CreateIndex
CREATE INDEX "run_digests_findings_idx" ON "run_digests" USING GIN ("findings");

-- CreateIndex
CREATE INDEX "run_words_words_idx" ON "run_words" USING GIN ("words");

-- CreateIndex
CREATE INDEX "ratings_thumb_reviewer_idx" ON "ratings"("thumb", "reviewer");

-- CreateIndex
CREATE INDEX "comments_run_id_idx" ON "comments"("run_id");

-- CreateIndex
CREATE INDEX "message_keys_run_id_idx" ON "message_keys"("run_id");

-- CreateIndex
CREATE INDEX "calls_tool_judged_at_idx" ON "calls"("tool", "judged_at");

-- CreateIndex
CREATE INDEX "approvals_run_id_idx" ON "approvals"("run_id");

-- CreateIndex
CREATE INDEX "approvals_status_expires_at_idx" ON "approvals"("status", "expires_at");

-- CreateIndex
CREATE INDEX "approvals_announced_idx" ON "approvals"("announced");

-- CreateIndex
CREATE INDEX "approvals_decided_at_idx" ON "approvals"("decided_at");

-- CreateIndex
CREATE INDEX "thread_blobs_sha256_idx" ON "thread_blobs"("sha256");

-- CreateIndex
CREATE UNIQUE INDEX "folders_address_key_key" ON "folders"("address_key");

-- CreateIndex
CREATE INDEX "folders_owner_id_idx" ON "folders"("owner_id");

-- CreateIndex
CREATE INDEX "folders_group_name_idx" ON "folders"("group_name");

-- CreateIndex
CREATE INDEX "folder_versions_folder_id_is_current_idx" ON "folder_versions"("folder_id", "is_current");

-- CreateIndex
CREATE INDEX "folder_versions_folder_id_id_idx" ON "folder_versions"("folder_id", "id" DESC);

-- CreateIndex
CREATE UNIQUE INDEX "folder_versions_folder_id_path_version_key" ON "folder_versions"("folder_id", "path", "version");

-- CreateIndex
CREATE INDEX "folder_blobs_sha256_idx" ON "folder_blobs"("sha256");

-- CreateIndex
CREATE INDEX "mounts_folder_id_idx" ON "mounts"("folder_id");

-- CreateIndex
CREATE INDEX "deliveries_status_channel_due_at_idx" ON "deliveries"("status", "channel", "due_at");

-- CreateIndex
CREATE INDEX "deliveries_created_at_idx" ON "deliveries"("created_at");

-- CreateIndex
CREATE UNIQUE INDEX "identities_user_id_issuer_key" ON "identities"("user_id", "issuer");

-- CreateIndex
CREATE INDEX "top_ups_budget_name_account_expires_at_idx" ON "top_ups"("budget_name", "account", "expires_at");

-- CreateIndex
CREATE INDEX "appeals_status_idx" ON "appeals"("status");

-- CreateIndex
CREATE INDEX "appeals_person_id_expires_at_idx" ON "appeals"("person_id", "expires_at");

-- CreateIndex
CREATE UNIQUE INDEX "budget_warnings_budget_name_account_event_key" ON "budget_warnings"("budget_name", "account", "event");

-- CreateIndex
CREATE INDEX "charges_at_idx" ON "charges"("at");

-- CreateIndex
CREATE INDEX "budget_waits_budget_account_idx" ON "budget_waits"("budget", "account");

-- CreateIndex
CREATE INDEX "usage_runs_last_at_idx" ON "usage_runs"("last_at");

-- CreateIndex
CREATE INDEX "usage_runs_person_id_last_at_idx" ON "usage_runs"("person_id", "last_at");

-- CreateIndex
CREATE INDEX "usage_runs_micro_usd_idx" ON "usage_runs"("micro_usd");

-- CreateIndex
CREATE INDEX "usage_runs_tokens_idx" ON "usage_runs"("tokens");

-- CreateIndex
CREATE INDEX "schedules_next_at_idx" ON "schedules"("next_at");

-- CreateIndex
CREATE INDEX "schedules_owner_id_idx" ON "schedules"("owner_id");

-- CreateIndex
CREATE UNIQUE INDEX "firings_thread_id_key" ON "firings"("thread_id");

-- CreateIndex
CREATE INDEX "firings_schedule_id_id_idx" ON "firings"("schedule_id", "id" DESC);

-- CreateIndex
CREATE INDEX "firings_is_over_idx" ON "firings"("is_over");

-- AddForeignKey
ALTER TABLE "sign_ins" ADD CONSTRAINT "sign_ins_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "password_links" ADD CONSTRAINT "password_links_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "password_links" ADD CONSTRAINT "password_links_issuer_id_fkey" FOREIGN KEY ("issuer_id") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "api_tokens" ADD CONSTRAINT "api_tokens_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "model_checks" ADD CONSTRAINT "model_checks_provider_name_fkey" FOREIGN KEY ("provider_name") REFERENCES "providers"("name") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "listings" ADD CONSTRAINT "listings_connector_name_fkey" FOREIGN KEY ("connector_name") REFERENCES "connectors"("name") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "credentials" ADD CONSTRAINT "credentials_connector_name_fkey" FOREIGN KEY ("connector_name") REFERENCES "connectors"("name") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "credentials" ADD CONSTRAINT "credentials_person_id_fkey" FOREIGN KEY ("person_id") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "agent_versions" ADD CONSTRAINT "agent_versions_agent_id_fkey" FOREIGN KEY ("agent_id") REFERENCES "agents"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "remembered_answers" ADD CONSTRAINT "remembered_answers_rule_name_fkey" FOREIGN KEY ("rule_name") REFERENCES "rules"("name") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "remembered_answers" ADD CONSTRAINT "remembered_answers_thread_id_fkey" FOREIGN KEY ("thread_id") REFERENCES "threads"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "remembered_answers" ADD CONSTRAINT "remembered_answers_person_id_fkey" FOREIGN KEY ("person_id") REFERENCES "users"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "remembered_answers" ADD CONSTRAINT "remembered_answers_decider_id_fkey" FOREIGN KEY ("decider_id") REFERENCES "users"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "threads" ADD CONSTRAINT "threads_owner_id_fkey" FOREIGN KEY ("owner_id") REFERENCES "users"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "threads" ADD CONSTRAINT "threads_agent_id_fkey" FOREIGN KEY ("agent_id") REFERENCES "agents"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "threads" ADD CONSTRAINT "threads_parent_id_fkey" FOREIGN KEY ("parent_id") REFERENCES "threads"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "inheritances" ADD CONSTRAINT "inheritances_thread_id_fkey" FOREIGN KEY ("thread_id") REFERENCES "threads"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "agent_tests" ADD CONSTRAINT "agent_tests_thread_id_fkey" FOREIGN KEY ("thread_id") REFERENCES "threads"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "trials" ADD CONSTRAINT "trials_thread_id_fkey" FOREIGN KEY ("thread_id") REFERENCES "threads"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "trials" ADD CONSTRAINT "trials_test_id_fkey" FOREIGN KEY ("test_id") REFERENCES "agent_tests"("thread_id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "shares" ADD CONSTRAINT "shares_thread_id_fkey" FOREIGN KEY ("thread_id") REFERENCES "threads"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "shares" ADD CONSTRAINT "shares_person_id_fkey" FOREIGN KEY ("person_id") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "journals" ADD CONSTRAINT "journals_thread_id_fkey" FOREIGN KEY ("thread_id") REFERENCES "threads"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "events" ADD CONSTRAINT "events_thread_id_fkey" FOREIGN KEY ("thread_id") REFERENCES "journals"("thread_id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "inbox_items" ADD CONSTRAINT "inbox_items_thread_id_fkey" FOREIGN KEY ("thread_id") REFERENCES "journals"("thread_id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "runs" ADD CONSTRAINT "runs_thread_id_fkey" FOREIGN KEY ("thread_id") REFERENCES "threads"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "runs" ADD CONSTRAINT "runs_person_id_fkey" FOREIGN KEY ("person_id") REFERENCES "users"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "run_digests" ADD CONSTRAINT "run_digests_run_id_fkey" FOREIGN KEY ("run_id") REFERENCES "runs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "run_words" ADD CONSTRAINT "run_words_run_id_fkey" FOREIGN KEY ("run_id") REFERENCES "runs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ratings" ADD CONSTRAINT "ratings_run_id_fkey" FOREIGN KEY ("run_id") REFERENCES "runs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ratings" ADD CONSTRAINT "ratings_person_id_fkey" FOREIGN KEY ("person_id") REFERENCES "users"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "comments" ADD CONSTRAINT "comments_run_id_fkey" FOREIGN KEY ("run_id") REFERENCES "runs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "comments" ADD CONSTRAINT "comments_person_id_fkey" FOREIGN KEY ("person_id") REFERENCES "users"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "message_keys" ADD CONSTRAINT "message_keys_run_id_fkey" FOREIGN KEY ("run_id") REFERENCES "runs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "calls" ADD CONSTRAINT "calls_run_id_fkey" FOREIGN KEY ("run_id") REFERENCES "runs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "approvals" ADD CONSTRAINT "approvals_run_id_fkey" FOREIGN KEY ("run_id") REFERENCES "runs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "approvals" ADD CONSTRAINT "approvals_run_id_call_id_fkey" FOREIGN KEY ("run_id", "call_id") REFERENCES "calls"("run_id", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "requests" ADD CONSTRAINT "requests_run_id_fkey" FOREIGN KEY ("run_id") REFERENCES "runs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "request_pieces" ADD CONSTRAINT "request_pieces_thread_id_fkey" FOREIGN KEY ("thread_id") REFERENCES "journals"("thread_id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "readings" ADD CONSTRAINT "readings_sha256_fkey" FOREIGN KEY ("sha256") REFERENCES "blobs"("sha256") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "thread_blobs" ADD CONSTRAINT "thread_blobs_thread_id_fkey" FOREIGN KEY ("thread_id") REFERENCES "threads"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "thread_blobs" ADD CONSTRAINT "thread_blobs_sha256_fkey" FOREIGN KEY ("sha256") REFERENCES "blobs"("sha256") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "files" ADD CONSTRAINT "files_thread_id_fkey" FOREIGN KEY ("thread_id") REFERENCES "threads"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "folders" ADD CONSTRAINT "folders_owner_id_fkey" FOREIGN KEY ("owner_id") REFERENCES "users"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "folder_versions" ADD CONSTRAINT "folder_versions_folder_id_fkey" FOREIGN KEY ("folder_id") REFERENCES "folders"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "folder_blobs" ADD CONSTRAINT "folder_blobs_folder_id_fkey" FOREIGN KEY ("folder_id") REFERENCES "folders"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "folder_blobs" ADD CONSTRAINT "folder_blobs_sha256_fkey" FOREIGN KEY ("sha256") REFERENCES "blobs"("sha256") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "mounts" ADD CONSTRAINT "mounts_thread_id_fkey" FOREIGN KEY ("thread_id") REFERENCES "threads"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "mounts" ADD CONSTRAINT "mounts_folder_id_fkey" FOREIGN KEY ("folder_id") REFERENCES "folders"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "demo_receipts" ADD CONSTRAINT "demo_receipts_thread_id_fkey" FOREIGN KEY ("thread_id") REFERENCES "threads"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "identities" ADD CONSTRAINT "identities_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "top_ups" ADD CONSTRAINT "top_ups_budget_name_fkey" FOREIGN KEY ("budget_name") REFERENCES "budgets"("name") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "appeals" ADD CONSTRAINT "appeals_budget_name_fkey" FOREIGN KEY ("budget_name") REFERENCES "budgets"("name") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "appeals" ADD CONSTRAINT "appeals_person_id_fkey" FOREIGN KEY ("person_id") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "appeals" ADD CONSTRAINT "appeals_top_up_id_fkey" FOREIGN KEY ("top_up_id") REFERENCES "top_ups"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "budget_warnings" ADD CONSTRAINT "budget_warnings_budget_name_fkey" FOREIGN KEY ("budget_name") REFERENCES "budgets"("name") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "budget_waits" ADD CONSTRAINT "budget_waits_run_id_fkey" FOREIGN KEY ("run_id") REFERENCES "runs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "schedules" ADD CONSTRAINT "schedules_owner_id_fkey" FOREIGN KEY ("owner_id") REFERENCES "users"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "schedules" ADD CONSTRAINT "schedules_agent_id_fkey" FOREIGN KEY ("agent_id") REFERENCES "agents"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "firings" ADD CONSTRAINT "firings_schedule_id_fkey" FOREIGN KEY ("schedule_id") REFERENCES "schedules"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "firings" ADD CONSTRAINT "firings_thread_id_fkey" FOREIGN KEY ("thread_id") REFERENCES "threads"("id") ON DELETE CASCADE ON UPDATE CASCADE;
