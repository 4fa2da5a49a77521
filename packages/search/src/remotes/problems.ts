/** Each ends a sentence about a remote. */
export const TOO_LATE = 'it did not answer in time';
export const SHARDS_MISSING = 'it is still loading its index, or a shard has failed';
