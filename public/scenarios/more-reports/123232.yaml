format: 1
title: Three broken updates take down a whole DaemonSet despite maxUnavailable 1
about: >-
  [Report 123232](https://github.com/kubernetes/kubernetes/issues/123232). A DaemonSet on three nodes is updated three
  times, each time to pods that never become Ready.
claims:
  - text: >-
      The rolling update does not count an unavailable old pod against `maxUnavailable`, so every update takes one more
      healthy pod away, until the outage is complete.
    holdsIf: [two-left, one-left, none-left]
kubernetes: '1.29'
nodes: 3
images:
  agent:2:
    healthyAfter: never
  agent:3:
    healthyAfter: never
  agent:4:
    healthyAfter: never
steps:
  - at: 0s
    run: kubectl apply -f app.yaml
  - at: 12s
    run: kubectl set image daemonset/agent app=agent:2
  - at: 26s
    run: kubectl get daemonset agent -o jsonpath='{.status.numberReady}'
    expect: '2'
    name: two-left
    symptom: true
  - at: 26s
    run: kubectl set image daemonset/agent app=agent:3
    note: One pod is already unavailable, so only that one should be replaced.
    holdsIf: two-left
  - at: 40s
    run: kubectl get daemonset agent -o jsonpath='{.status.numberReady}'
    expect: '1'
    name: one-left
  - at: 40s
    run: kubectl set image daemonset/agent app=agent:4
  - at: 54s
    run: kubectl get daemonset agent -o jsonpath='{.status.numberReady}'
    expect: '0'
    name: none-left
    symptom: true
duration: 58s
files:
  app.yaml: |
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: agent
    spec:
      updateStrategy:
        rollingUpdate:
          maxUnavailable: 1
      selector:
        matchLabels:
          app: agent
      template:
        metadata:
          labels:
            app: agent
        spec:
          containers:
            - name: app
              image: agent:1
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
