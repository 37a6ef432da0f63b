export const KUBECTL = {};
