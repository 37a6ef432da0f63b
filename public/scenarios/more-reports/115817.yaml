format: 1
title: A preStop hook that hangs doubles the grace period
about: >-
  [Report 115817](https://github.com/kubernetes/kubernetes/issues/115817). A pod has a `preStop` hook that never
  returns, and a process that ignores SIGTERM.
claims:
  - text: >-
      It stays Terminating for twice its `terminationGracePeriodSeconds`: once for the hook, and once more before
      SIGKILL.
    holdsIf: [overdue, gone]
kubernetes: '1.25'
nodes: 1
images:
  deaf:1:
    stopsAfter: never
steps:
  - at: 0s
    run: kubectl apply -f app.yaml
  - at: 8s
    run: kubectl delete pod web --wait=false
  - at: 40s
    run: kubectl get pods -o name | wc -l
    expect: '1'
    name: overdue
    symptom: true
    note: The grace period ended 12 s ago.
    holdsIf: [overdue, gone]
  - at: 58s
    run: kubectl get pods -o name | wc -l
    expect: '0'
    name: gone
    symptom: true
duration: 62s
files:
  app.yaml: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
    spec:
      terminationGracePeriodSeconds: 20
      containers:
        - name: app
          image: deaf:1
          lifecycle:
            preStop:
              exec:
                command: [sleep, "600"]
