CREATE TABLE `acceptances` (
	`plan_id` text NOT NULL,
	`key` text NOT NULL,
	`accepted_by` text NOT NULL,
	`accepted_at` text NOT NULL,
	`reason` text,
	PRIMARY KEY(`plan_id`, `key`),
	FOREIGN KEY (`plan_id`) REFERENCES `plans`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `protected_globs` (
	`repository_id` text NOT NULL,
	`glob` text NOT NULL,
	PRIMARY KEY(`repository_id`, `glob`)
);
--> statement-breakpoint
CREATE TABLE `proven_plans` (
	`plan_id` text PRIMARY KEY NOT NULL,
	`finished_at` text NOT NULL,
	`proven_at` text NOT NULL,
	FOREIGN KEY (`plan_id`) REFERENCES `plans`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
DROP INDEX `runs_by_proof`;--> statement-breakpoint
DROP INDEX `runs_by_check`;--> statement-breakpoint
ALTER TABLE `runs` ADD `sequence` integer;--> statement-breakpoint
ALTER TABLE `runs` ADD `worktree` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `surroundings` text;--> statement-breakpoint
UPDATE `runs` SET `sequence` = `ended`.`place` FROM (
	SELECT `key`, row_number() OVER (ORDER BY `finished_at`, `key`) AS `place` FROM `runs` WHERE `finished_at` IS NOT NULL
) AS `ended` WHERE `ended`.`key` = `runs`.`key`;--> statement-breakpoint
CREATE INDEX `runs_in_order` ON `runs` (`project_id`,`sequence`);--> statement-breakpoint
CREATE INDEX `runs_by_proof` ON `runs` (`repository_id`,`proof_key`,`sequence`);--> statement-breakpoint
CREATE INDEX `runs_by_check` ON `runs` (`project_id`,`check_key`,`verdict`,`sequence`);