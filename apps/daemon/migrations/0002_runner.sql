CREATE TABLE `approvals` (
	`id` text PRIMARY KEY NOT NULL,
	`repository_id` text NOT NULL,
	`capability_id` text NOT NULL,
	`declaration` text NOT NULL,
	`text` text NOT NULL,
	`approved_through` text NOT NULL,
	`approved_at` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `approvals_by_declaration` ON `approvals` (`repository_id`,`capability_id`,`declaration`);--> statement-breakpoint
CREATE TABLE `cache_entries` (
	`repository_id` text NOT NULL,
	`key` text NOT NULL,
	`capability_id` text NOT NULL,
	`check_key` text NOT NULL,
	`quarantine` text,
	`source_run_id` text NOT NULL,
	`observed_at` integer NOT NULL,
	`qualification` text NOT NULL,
	`basis` text NOT NULL,
	`outputs` text NOT NULL,
	PRIMARY KEY(`repository_id`, `key`)
);
--> statement-breakpoint
CREATE INDEX `cache_entries_by_time` ON `cache_entries` (`repository_id`,`capability_id`,`observed_at`);--> statement-breakpoint
CREATE TABLE `runs` (
	`key` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`project_id` text NOT NULL,
	`repository_id` text NOT NULL,
	`owner` text NOT NULL,
	`capability_id` text NOT NULL,
	`check_key` text NOT NULL,
	`proof_key` text NOT NULL,
	`basis` text NOT NULL,
	`verdict` text,
	`output_hashes` text,
	`finished_at` integer,
	`unfinished` text,
	`has_files` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `runs_id_unique` ON `runs` (`id`);--> statement-breakpoint
CREATE INDEX `runs_by_proof` ON `runs` (`project_id`,`proof_key`,`finished_at`);--> statement-breakpoint
CREATE INDEX `runs_by_check` ON `runs` (`project_id`,`check_key`,`verdict`,`finished_at`);--> statement-breakpoint
CREATE INDEX `runs_unfinished` ON `runs` (`key`) WHERE "runs"."unfinished" is not null;--> statement-breakpoint
CREATE INDEX `runs_with_files` ON `runs` (`project_id`,`finished_at`) WHERE "runs"."has_files" = 1;