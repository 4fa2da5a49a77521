CREATE TABLE `selections` (
	`session` text PRIMARY KEY NOT NULL,
	`project_id` text NOT NULL,
	`selected_at` text NOT NULL
);
