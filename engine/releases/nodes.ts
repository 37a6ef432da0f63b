export const NODES = {
  rootCaConfigMap: { since: 20, what: 'Every namespace has the ConfigMap kube-root-ca.crt.' },
};
