export const LINE_FEED = 0x0a;
export const CARRIAGE_RETURN = 0x0d;
