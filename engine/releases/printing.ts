export const PRINTING = {};
