CREATE TABLE `cited_paths` (
	`owner` integer NOT NULL,
	`path` text NOT NULL,
	`record` integer NOT NULL,
	PRIMARY KEY(`owner`, `path`, `record`),
	FOREIGN KEY (`record`) REFERENCES `records`(`key`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `cited_paths_by_record` ON `cited_paths` (`record`);--> statement-breakpoint
CREATE TABLE `cited_texts` (
	`hash` text PRIMARY KEY NOT NULL,
	`deflated` blob NOT NULL
);
--> statement-breakpoint
CREATE TABLE `record_owners` (
	`key` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `record_owners_id_unique` ON `record_owners` (`id`);--> statement-breakpoint
CREATE TABLE `records` (
	`key` integer PRIMARY KEY NOT NULL,
	`owner` integer NOT NULL,
	`id` text NOT NULL,
	`kind` text NOT NULL,
	`schema_version` text NOT NULL,
	`source` text NOT NULL,
	`writer_class` text NOT NULL,
	`created_at` text NOT NULL,
	`revision` integer NOT NULL,
	`updated_at` text NOT NULL,
	`validity` text NOT NULL,
	`supersedes` text,
	`topic_key` text,
	`scope` text NOT NULL,
	`configuration` text NOT NULL,
	`host_alias` text,
	`anchor_count` integer NOT NULL,
	FOREIGN KEY (`owner`) REFERENCES `record_owners`(`key`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `records_by_id` ON `records` (`owner`,`id`);--> statement-breakpoint
CREATE INDEX `records_by_time` ON `records` (`owner`,`kind`,`updated_at`);--> statement-breakpoint
CREATE INDEX `records_by_topic` ON `records` (`owner`,`kind`,`topic_key`) WHERE "records"."topic_key" is not null;--> statement-breakpoint
CREATE INDEX `records_by_scope` ON `records` (`scope`);--> statement-breakpoint
CREATE INDEX `topics_by_scope` ON `records` (`owner`,`scope`,`configuration`,`validity`) WHERE "records"."topic_key" is not null;--> statement-breakpoint
CREATE INDEX `records_by_host` ON `records` (`owner`,`host_alias`) WHERE "records"."host_alias" is not null;--> statement-breakpoint
CREATE INDEX `records_by_predecessor` ON `records` (`owner`,`supersedes`) WHERE "records"."supersedes" is not null;--> statement-breakpoint
CREATE TABLE `report_imports` (
	`record` integer PRIMARY KEY NOT NULL,
	`identity` text NOT NULL,
	`file_hashes` text,
	FOREIGN KEY (`record`) REFERENCES `records`(`key`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `report_imports_by_identity` ON `report_imports` (`identity`);--> statement-breakpoint
CREATE TABLE `record_revisions` (
	`record` integer NOT NULL,
	`revision` integer NOT NULL,
	`updated_at` text NOT NULL,
	`validity` text NOT NULL,
	`supersedes` text,
	`anchors` text NOT NULL,
	`evidence_refs` text NOT NULL,
	`payload` text NOT NULL,
	PRIMARY KEY(`record`, `revision`),
	FOREIGN KEY (`record`) REFERENCES `records`(`key`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE VIRTUAL TABLE `record_words` USING fts5(words, content='', contentless_delete=1, tokenize='ascii');
