export const WORKLOADS = {};
