format: 1
title: A Deployment makes no new ReplicaSet, and gives no error
about: >-
  [Report 36117](https://github.com/kubernetes/kubernetes/issues/36117). A ReplicaSet is named after a hash of its pod
  template. Until 1.7 that hash was Adler-32, which gives the same value for the tags `2016-10-31-001` and
  `2016-11-03-001`. This cause is inferred: it fits all that the thread describes, but the thread does not confirm it.
claims:
  - text: >-
      The name is taken by an old, empty ReplicaSet, so the create is refused and the sync ends without an event. The
      old pods go on serving.
    holdsIf: [no-new-set, still-stuck]
kubernetes: '1.4'
steps:
  - at: 0s
    run: kubectl apply -f deployment.yaml
    note: The tag 2016-10-31-001 is deployed.
    holdsIf: deployed
  - at: 10s
    run: kubectl get pods -o jsonpath='{.items[0].spec.containers[0].image}'
    expect: fika-io:2016-10-31-001
    name: deployed
  - at: 15s
    run: kubectl set image deployment/fika-io app=fika-io:2016-11-01-002
    note: The next tag rolls out as usual, and leaves an empty ReplicaSet behind.
    holdsIf: rolled
  - at: 30s
    run: kubectl get rs --sort-by=.spec.replicas -o jsonpath='{.items[*].spec.replicas}'
    expect: /^0 [1-9]\d*$/
    name: rolled
  - at: 35s
    run: kubectl set image deployment/fika-io app=fika-io:2016-11-03-001
    note: This template has the same hash as the first. Nothing happens.
    holdsIf: no-new-set
  - at: 55s
    run: kubectl describe deployment/fika-io
    expect: /NewReplicaSet:\s+<none>/
    name: no-new-set
    symptom: true
  - at: 60s
    run: kubectl patch deployment fika-io -p '{"spec":{"revisionHistoryLimit":0}}'
    note: Lowering revisionHistoryLimit does not help, because history is trimmed later in the same sync.
    holdsIf: still-stuck
  - at: 95s
    run: kubectl get deployment,rs
    note: >-
      Still stuck. Deleting the empty ReplicaSet frees the name. Click a pod to see what holds up its Deployment, and
      try it.
    holdsIf: still-stuck
  - at: 95s
    run: kubectl get pods -o jsonpath='{.items[*].spec.containers[0].image}'
    expect: /^(fika-io:2016-11-01-002 ?)+$/
    name: still-stuck
duration: 1m40s
files:
  deployment.yaml: |
    apiVersion: extensions/v1beta1
    kind: Deployment
    metadata:
      name: fika-io
    spec:
      replicas: 3
      template:
        metadata:
          labels:
            app: fika-io
        spec:
          containers:
            - name: app
              image: fika-io:2016-10-31-001
