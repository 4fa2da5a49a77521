ALTER TABLE `tokens` ADD `expires_at` text;--> statement-breakpoint
ALTER TABLE `usage` ADD `approvals` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `usage` ADD `reused_runs` integer DEFAULT 0 NOT NULL;