format: 1
title: A node fails
about: >-
  A machine loses power. How long is it until its pod is replaced, and where does that time go?
claims:
  - text: It takes about six minutes.
    holdsIf: [tolerated, replaced]
lesson: true
kubernetes: '1.34'
steps:
  - at: 0s
    run: kubectl apply -f web.yaml
    note: >-
      Three pods start, one on each node.
    holdsIf: spread
  - at: 15s
    run: kubectl get pods --sort-by=.spec.nodeName -o jsonpath='{.items[*].spec.nodeName}'
    expect: node-1 node-2 node-3
    name: spread
  - at: 20s
    run: node power-off node-2
    note: >-
      Now node-2 loses power. Its pod dies with it, and nobody is left there to say so.
    holdsIf: [spread, unnoticed, noticed]
  - at: 45s
    run: kubectl get node node-2 -o jsonpath='{.status.conditions[?(@.type=="Ready")].status}'
    expect: 'True'
    name: unnoticed
  - at: 45s
    run: kubectl get deployment web -o jsonpath='{.status.availableReplicas}'
    expect: '3'
    name: unnoticed
    note: >-
      The API still says that node-2 is Ready and that three pods are available, so the Service still sends traffic to a
      dead pod. The dashed pod on node-2 shows the truth.
    holdsIf: [unnoticed, noticed]
  - at: 1m30s
    run: kubectl get node node-2 -o jsonpath='{.status.conditions[?(@.type=="Ready")].status}'
    expect: Unknown
    name: noticed
  - at: 1m30s
    run: kubectl get deployment web -o jsonpath='{.status.availableReplicas}'
    expect: '2'
    name: noticed
    note: >-
      The node was marked NotReady for lack of a heartbeat, which takes 50 s (40 s before 1.32), and its pod lost its
      traffic. It is not replaced yet: by default a pod tolerates a lost node for 5 minutes, in case it comes back.
      Click the pod to see the countdown.
    holdsIf: [noticed, tolerated, replaced]
  - at: 1m30s
    run: kubectl get deployment web -o jsonpath='{.status.availableReplicas}'
    expect: '2'
    throughout: 4m
    name: tolerated
  - at: 6m40s
    run: kubectl get deployment web -o jsonpath='{.status.availableReplicas}'
    expect: '3'
    name: replaced
  - at: 6m40s
    run: kubectl get pods | grep -c Terminating
    expect: '1'
    name: replaced
    note: >-
      The pod was evicted, and its ReplicaSet made another on a healthy node. The old one stays Terminating, because
      only its kubelet can confirm that it has stopped.
    holdsIf: replaced
  - at: 7m
    run: node power-on node-2
    note: >-
      Now the node comes back, and its kubelet will confirm just that.
    holdsIf: [replaced, stays-empty]
  - at: 7m30s
    run: kubectl get pods -o wide | grep -c node-2
    expect: '0'
    name: stays-empty
    note: >-
      The old pod has gone, and node-2 stays empty: running pods are never moved to even things out.
    holdsIf: [replaced, stays-empty]
  - at: 7m35s
    note: >-
      **Try it:** in the menu of node-1, cut the network rather than the power. Six minutes later, how many copies
      really run?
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
