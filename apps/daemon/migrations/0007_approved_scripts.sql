CREATE TABLE `approved_scripts` (
	`repository_id` text NOT NULL,
	`capability_id` text NOT NULL,
	`declaration` text NOT NULL,
	`scripts` text NOT NULL,
	`approved_at` text NOT NULL,
	PRIMARY KEY(`repository_id`, `capability_id`, `declaration`)
);
