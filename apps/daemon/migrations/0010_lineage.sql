ALTER TABLE `records` ADD `author` text;--> statement-breakpoint
ALTER TABLE `records` ADD `rival_count` integer;--> statement-breakpoint
CREATE INDEX `records_with_rivals` ON `records` (`owner`,`rival_count`) WHERE "records"."rival_count" is not null;--> statement-breakpoint
ALTER TABLE `record_revisions` ADD `lineage` text;