format: 1
title: A node fails
about: >-
  A machine loses power, and its pod is replaced about six minutes later. See where that time goes.
lesson: true
kubernetes: '1.34'
steps:
  - at: 0s
    run: kubectl apply -f web.yaml
    note: >-
      Three pods start, one on each node.
  - at: 20s
    run: node power-off node-2
    note: >-
      Now node-2 loses power. Its pod dies with it, and nobody is left there to say so.
  - at: 45s
    run: kubectl get node node-2 -o jsonpath='{.status.conditions[?(@.type=="Ready")].status}'
    expect: 'True'
  - at: 45s
    run: kubectl get deployment web -o jsonpath='{.status.availableReplicas}'
    expect: '3'
    note: >-
      The API still says that node-2 is Ready and that three pods are available, so the Service still sends traffic to a
      dead pod. The dashed pod on node-2 shows the truth.
  - at: 1m30s
    run: kubectl get node node-2 -o jsonpath='{.status.conditions[?(@.type=="Ready")].status}'
    expect: Unknown
  - at: 1m30s
    run: kubectl get deployment web -o jsonpath='{.status.availableReplicas}'
    expect: '2'
    note: >-
      After 50 s without a heartbeat, the node was marked NotReady and its pod lost its traffic. It is not replaced yet:
      by default a pod tolerates a lost node for 5 minutes, in case it comes back. Click the pod to see the countdown.
  - at: 1m30s
    run: kubectl get deployment web -o jsonpath='{.status.availableReplicas}'
    expect: '2'
    throughout: 4m
  - at: 6m40s
    run: kubectl get deployment web -o jsonpath='{.status.availableReplicas}'
    expect: '3'
  - at: 6m40s
    run: kubectl get pods | grep -c Terminating
    expect: '1'
    note: >-
      The pod was evicted, and its ReplicaSet made another on a healthy node. The old one stays Terminating, because
      only its kubelet can confirm that it has stopped.
  - at: 7m
    run: node power-on node-2
    note: >-
      Now the node comes back, and its kubelet will confirm just that.
  - at: 7m30s
    run: kubectl get pods -o wide | grep -c node-2
    expect: '0'
    note: >-
      The old pod has gone, and node-2 stays empty: running pods are never moved to even things out. **Try it:** in the
      menu of node-1, cut the network rather than the power. Six minutes later, how many copies really run?
duration: 7m35s
files:
  web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 3
      selector:
        matchLabels:
          app: web
      template:
        metadata:
          labels:
            app: web
        spec:
          containers:
            - name: app
              image: web:1
    ---
    apiVersion: v1
    kind: Service
    metadata:
      name: web
    spec:
      selector:
        app: web
      ports:
        - port: 8080
