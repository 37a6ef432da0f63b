export const KUBECTL = {
  runNeverMakesPod: { since: 3, what: 'kubectl run --restart=Never makes a pod, rather than a Job.' },
  forceDeleteNeedsFlag: { since: 5, what: 'kubectl delete --grace-period=0 is immediate only with --force.' },
  applyReportsUnchanged: { since: 8, what: 'kubectl apply says "unchanged" when it has nothing to send.' },
  kubectlNamesGroups: { since: 10, what: 'kubectl names the API group of what it changed, as in deployment.apps.' },
  kubectlSlashNames: { since: 11, what: 'kubectl prints deployment.apps/web, rather than deployment.apps "web".' },
  rolloutRestart: { since: 15, what: 'kubectl has the command rollout restart.' },
  runMakesOnlyPods: { since: 18, what: 'kubectl run makes only pods, rather than a Deployment by default.', pr: 87077 },
  cascadeForeground: { since: 20, what: 'kubectl delete takes --cascade=background, foreground or orphan.', pr: 93384 },
  kustomizeVersion: { since: 24, what: 'kubectl version names a version of Kustomize.' },
  serverFieldValidation: { since: 25, what: 'The server refuses unknown fields in a manifest, rather than kubectl.' },
  execNeedsDashes: { since: 31, what: 'kubectl exec needs -- before the command.' },
  deleteNamesNamespace: { since: 34, what: 'kubectl delete says which namespace an object was in.' },
};
