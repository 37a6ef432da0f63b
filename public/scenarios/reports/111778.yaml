format: 1
title: A Parallel StatefulSet never creates its last pod
about: |
  The set is deleted and made again while the old `test-sts-1` is stuck on a stopped kubelet. Its name is still taken,
  so creating pod 1 fails, and the controller's sync ends there: `test-sts-2` is never created, and the status stays
  `0/3`. From 1.25 the status is written anyway. From 1.28 pods are created in batches, so pod 2 appears, but with five
  replicas pods 3 and 4 still do not.

  [Report 111778](https://github.com/kubernetes/kubernetes/issues/111778)
kubernetes: '1.19'
steps:
  - at: 0s
    run: kubectl apply -f set.yaml
    note: Three pods start at once, each on a node of its own.
  - at: 10s
    run: node stop-kubelet --hosting test-sts-1
    note: The kubelet under test-sts-1 stops. Nobody is left to confirm that pod's deletion.
  - at: 15s
    run: kubectl delete statefulset test-sts
    note: The set is deleted. Two pods go, and test-sts-1 stays Terminating.
  - at: 70s
    run: kubectl apply -f set.yaml
    note: The set is made again. Pod 0 is created, pod 1 is refused, and pod 2 is never tried.
  - at: 100s
    run: kubectl get sts,pod
  - at: 100s
    run: kubectl get pods -l app=test-sts -o name | grep -c test-sts-2
    expect: '0'
  - at: 100s
    run: kubectl get statefulset test-sts -o jsonpath='{.status.readyReplicas}'
    expect: '== 0'
    note: test-sts-0 is Ready, yet the set shows 0/3, and there is no test-sts-2.
duration: 2m
files:
  set.yaml: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: test-sts
    spec:
      serviceName: test-sts
      replicas: 3
      podManagementPolicy: Parallel
      selector:
        matchLabels:
          app: test-sts
      template:
        metadata:
          labels:
            app: test-sts
        spec:
          affinity:
            podAntiAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
                - weight: 100
                  podAffinityTerm:
                    topologyKey: kubernetes.io/hostname
                    labelSelector:
                      matchLabels:
                        app: test-sts
          containers:
            - name: app
              image: nginx:1.19
