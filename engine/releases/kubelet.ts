export const KUBELET = {};
