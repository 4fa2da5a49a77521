CREATE TABLE `group_members` (
	`group_name` text NOT NULL,
	`project_id` text NOT NULL,
	PRIMARY KEY(`group_name`, `project_id`),
	FOREIGN KEY (`project_id`) REFERENCES `projects`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `projects` (
	`id` text PRIMARY KEY NOT NULL,
	`repository_id` text NOT NULL,
	`alias` text NOT NULL,
	`root` text NOT NULL,
	`encoding` text NOT NULL,
	`origin` text NOT NULL,
	`is_linked` integer NOT NULL,
	`created_at` text NOT NULL,
	`removed_at` text
);
--> statement-breakpoint
CREATE TABLE `tokens` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`hash` text NOT NULL,
	`scopes` text NOT NULL,
	`repository_ids` text,
	`created_at` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `tokens_name_unique` ON `tokens` (`name`);--> statement-breakpoint
CREATE UNIQUE INDEX `tokens_hash_unique` ON `tokens` (`hash`);--> statement-breakpoint
CREATE TABLE `usage` (
	`day` text NOT NULL,
	`tool` text NOT NULL,
	`calls` integer NOT NULL,
	`errors` integer NOT NULL,
	`request_bytes` integer NOT NULL,
	`result_bytes` integer NOT NULL,
	`duration_ms` real NOT NULL,
	PRIMARY KEY(`day`, `tool`)
);
