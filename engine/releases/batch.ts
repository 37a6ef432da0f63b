export const BATCH = {};
