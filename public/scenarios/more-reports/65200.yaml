format: 1
title: An owner in another namespace keeps a pod alive
about: >-
  [Report 65200](https://github.com/kubernetes/kubernetes/issues/65200). An `ownerReference` to an object in another
  namespace is invalid, so its dependent ought to be deleted.
claims:
  - text: The garbage collector keeps the dependent, as it happens to know the owner's UID already.
    holdsIf: [stays, collector-works]
kubernetes: '1.18'
nodes: 1
steps:
  - at: 0s
    run: kubectl create namespace other
  - at: 0s
    run: kubectl create configmap owner -n other
  - at: 0s
    run: kubectl apply -f app.yaml
  - at: 10s
    run: kubectl patch pod child -p '{"metadata":{"ownerReferences":[{"apiVersion":"v1","kind":"ConfigMap","name":"owner","uid":"'$(kubectl get configmap owner -n other -o jsonpath='{.metadata.uid}')'"}]}}'
  - at: 24s
    run: kubectl get pods -o name | wc -l
    expect: '1'
    name: stays
    symptom: true
    note: There is no such ConfigMap in the pod's own namespace, yet the pod stays.
    holdsIf: stays
  - at: 24s
    run: kubectl get events --field-selector=reason=OwnerRefInvalidNamespace -o name | wc -l
    expect: '0'
  - at: 28s
    run: kubectl create configmap orphan
  - at: 28s
    run: kubectl patch configmap orphan -p '{"metadata":{"ownerReferences":[{"apiVersion":"v1","kind":"ConfigMap","name":"none","uid":"none"}]}}'
  - at: 33s
    run: kubectl get configmap orphan -o name
    expect: ''
    name: collector-works
    symptom: true
    note: >-
      The garbage collector is at work: it has deleted a ConfigMap whose owner exists nowhere.
    holdsIf: [stays, collector-works]
duration: 34s
files:
  app.yaml: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: child
    spec:
      containers:
        - name: app
          image: web:1
