const KUSTOMIZATION_KEY =
  /^(resources|bases|components|patches\w*|(configMap|secret)Generator|helmCharts|name(Prefix|Suffix)|commonLabels)$/;

/** What to do with a file that lies beside manifests, but is for a tool that makes them. `keys` are its top-level keys. */
export function otherToolsCure(keys: readonly string[], apiVersion: string): string | undefined {
  const has = (...names: string[]): boolean => names.every((name) => keys.includes(name));
  const isBare = !has('kind') && !has('metadata');
  if (isBare && (has('replicaCount') || has('apiVersion', 'name', 'version')))
    return 'this is part of a Helm chart, not a Kubernetes object. Run "helm template" on the chart, and use its output.';
  // A kustomization may leave out its kind. A piece of a container has `resources` too.
  const hasItsKeys = isBare && !has('image') && keys.some((key) => KUSTOMIZATION_KEY.test(key));
  if (hasItsKeys || apiVersion.startsWith('kustomize.config.k8s.io/'))
    return 'this is a kustomization, which kubesim does not build. Run "kubectl kustomize" on its folder, and use the output.';
  return undefined;
}
