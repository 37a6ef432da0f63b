format: 1
title: Draining a node, with a budget
about: >-
  `kubectl drain` empties a node for maintenance. A PodDisruptionBudget makes it wait whenever one more eviction would
  leave too few pods.
lesson: true
kubernetes: '1.34'
nodes: 2
images:
  web: { healthyAfter: 12s }
steps:
  - at: 0s
    run: kubectl apply -f web.yaml
    note: >-
      Four pods start on two nodes, and take 12 s to become Ready. Their budget says that three must stay available.
    holdsIf: started
  - at: 12s
    run: kubectl get deployment web -o jsonpath='{.status.availableReplicas}'
    expect: == 0
    name: started
  - at: 17s
    run: kubectl get pdb web -o jsonpath='{.status.currentHealthy} of at least {.status.desiredHealthy}'
    expect: 4 of at least 3
    name: started
  - at: 19s
    run: kubectl get deployment web -o jsonpath='{.status.availableReplicas}'
    expect: '>= 3'
    throughout: 45s
    name: three-stay
  - at: 20s
    run: kubectl drain node-1
    expect: /node-1 drained/
    name: drained
    note: >-
      Now we drain node-1. That cordons it, so that no new pod lands there, and then asks to evict both of its pods.
    holdsIf: [refused, drained]
  - at: 26s
    run: kubectl get pdb web -o jsonpath='{.status.disruptionsAllowed}'
    expect: '0'
    name: refused
  - at: 26s
    run: kubectl get pods -o wide | grep -c node-1
    expect: '1'
    name: refused
    note: >-
      One pod was evicted, and its replacement is starting on node-2. The other eviction was refused, since it would
      leave only two. The drain asks again every 5 s. Click the pod on node-1 to see it wait.
    holdsIf: [started, refused]
  - at: 1m5s
    run: kubectl get pods -o wide | grep -c node-2
    expect: '4'
    name: moved
    note: >-
      Once the replacement was Ready, the second eviction went through. node-1 is empty, and there were never fewer than
      three pods available.
    holdsIf: [drained, moved, three-stay]
  - at: 1m10s
    run: kubectl uncordon node-1
    note: >-
      Now we uncordon node-1. **Try it:** leave the budget no pod to spare, and drain node-2 from its menu. Why does
      that drain never end, and what would free it?
    hint: Set the replicas to 3 first.
duration: 1m15s
files:
  web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 4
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
              readinessProbe:
                httpGet: { path: /, port: 8080 }
                periodSeconds: 1
    ---
    apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata:
      name: web
    spec:
      minAvailable: 3
      selector:
        matchLabels:
          app: web
