format: 1
title: Scheduling
about: >-
  The scheduler finds each pod a node that has room for its requests, and whose taints it tolerates. A pod that fits
  nowhere stays Pending.
lesson: true
kubernetes: '1.34'
nodes:
  - { name: node-1, cpu: '2' }
  - { name: node-2, cpu: '2' }
  - { name: node-3, cpu: '2' }
steps:
  - at: 0s
    run: kubectl taint node node-3 reserved=true:NoSchedule
  - at: 0s
    run: kubectl apply -f web.yaml
    note: >-
      Each node has 2 CPUs, and each of these three pods requests 1. node-3 has a taint, which keeps off any pod that
      does not tolerate it.
    holdsIf: [sizes, ruled-out]
  - at: 5s
    run: echo $(kubectl get nodes -o jsonpath='{..allocatable.cpu}') / $(kubectl get pods -o jsonpath='{..spec.containers[0].resources.requests.cpu}')
    expect: 2 2 2 / 1 1 1
    name: sizes
  - at: 10s
    run: kubectl get pods -o wide | grep -c node-3
    expect: '0'
    name: ruled-out
  - at: 10s
    run: kubectl scale deployment web --replicas=5
    note: >-
      The scheduler ruled out node-3, and spread the pods over the other two. Now we ask for five.
    holdsIf: [sizes, ruled-out]
  - at: 20s
    run: kubectl get pods | grep -c Pending
    expect: '1'
    name: one-pending
  - at: 20s
    run: why deployment/web
    expect: /Insufficient cpu/
    name: one-pending
    note: >-
      Four fit, and the fifth is Pending. The pods may well be idle, but the scheduler adds up what they request, not
      what they use. Click the Pending pod to see why each node was ruled out.
    holdsIf: one-pending
  - at: 25s
    run: kubectl taint node node-3 reserved-
    note: >-
      Now we take the taint off node-3. A change to a node makes the scheduler try its waiting pods again.
    holdsIf: [one-pending, placed]
  - at: 35s
    run: kubectl get pods | grep -c Pending
    expect: '0'
    name: placed
  - at: 35s
    run: kubectl get pods -o wide | grep -c node-3
    expect: '1'
    name: placed
    note: >-
      The fifth pod runs on node-3.
    holdsIf: placed
  - at: 40s
    note: >-
      **Try it:** fill the cluster, and then roll out a new image. There is no room for a new pod. How does the rollout
      still get through?
    hint: Set the replicas to 6, and then the image to `web:2`.
duration: 40s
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
              resources:
                requests: { cpu: 1 }
