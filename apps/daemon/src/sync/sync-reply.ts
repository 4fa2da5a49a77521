import type { Arrival } from '@repohub/core/sync';

export interface Departure {
  id: string;
  title: string;
  detail: string;
  file: string;
  text: string;
  /** The remote's files that it makes needless. */
  replaces: string[];
}

export interface HeldBack {
  id: string;
  reason: string;
  /** A person can send it all the same. */
  can_be_allowed: boolean;
}

export interface Incoming {
  arrived: Arrival[];
  /** The first few of the remote's files that were not taken. */
  refused: { file: string; reason: string }[];
  refused_count: number;
}

export interface Outgoing {
  leaving: Departure[];
  held_back: HeldBack[];
  /** There was too much for one push. */
  has_more: boolean;
}
