export const API = {};
