format: 1
title: What sets off the recount that frees the quota of a pod stuck Terminating
nodes: 2
steps:
  - at: 0s
    run: kubectl create quota few --hard=pods=5
  - at: 2s
    run: kubectl apply -f first.yaml
  - at: 6s
    run: node disconnect node-1
  - at: 7s
    run: kubectl delete pod stuck --wait=false
  - at: 8s
    run: kubectl apply -f slow.yaml
  - at: 24s
    run: kubectl get quota -o jsonpath='{.items[*].status.used.pods}'
  - at: 25s
    run: kubectl delete pod held --wait=false
  - at: 28s
    run: kubectl get quota -o jsonpath='{.items[*].status.used.pods}'
duration: 30s
files:
  first.yaml: |
    apiVersion: v1
    kind: Pod
    metadata: { name: stuck }
    spec:
      nodeName: node-1
      terminationGracePeriodSeconds: 2
      containers: [{ name: app, image: 'web:1' }]
    ---
    apiVersion: v1
    kind: Pod
    metadata: { name: held, finalizers: [example.com/hold] }
    spec:
      nodeSelector: { none: fits }
      containers: [{ name: app, image: 'web:1' }]
  slow.yaml: |
    apiVersion: v1
    kind: Pod
    metadata: { name: slow }
    spec:
      nodeName: node-2
      initContainers: [{ name: init, image: 'busybox:1', command: [sleep, '8'] }]
      containers: [{ name: app, image: 'web:1' }]
