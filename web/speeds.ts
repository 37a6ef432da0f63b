/** Simulated seconds per second. Infinity is as fast as possible. */
export const SPEEDS = [1, 2, 5, 10, 20, 60, 300, 1800, Infinity];
