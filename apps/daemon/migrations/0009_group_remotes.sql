CREATE TABLE `group_remotes` (
	`group_name` text NOT NULL,
	`remote` text NOT NULL,
	PRIMARY KEY(`group_name`, `remote`)
);
