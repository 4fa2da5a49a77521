CREATE TABLE `plan_events` (
	`plan_id` text NOT NULL,
	`revision` integer NOT NULL,
	`line` text NOT NULL,
	PRIMARY KEY(`plan_id`, `revision`),
	FOREIGN KEY (`plan_id`) REFERENCES `plans`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `plan_sessions` (
	`session` text NOT NULL,
	`repository_id` text NOT NULL,
	`plan_id` text NOT NULL,
	PRIMARY KEY(`session`, `repository_id`),
	FOREIGN KEY (`plan_id`) REFERENCES `plans`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `plans` (
	`id` text PRIMARY KEY NOT NULL,
	`project_id` text NOT NULL,
	`repository_id` text NOT NULL,
	`updated_at` text NOT NULL,
	`listing` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `plans_by_time` ON `plans` (`repository_id`,`updated_at`);