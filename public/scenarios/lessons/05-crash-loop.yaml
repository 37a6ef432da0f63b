format: 1
title: CrashLoopBackOff
about: >-
  A container that keeps exiting is restarted more and more slowly. CrashLoopBackOff is not the error: it is the wait
  between tries.
lesson: true
kubernetes: '1.34'
steps:
  - at: 0s
    run: kubectl apply -f web.yaml
    note: >-
      This program exits with an error 3 s after it starts, every time.
    holdsIf: [first-restart, same-pod]
  - at: 7s
    run: kubectl get pods -o jsonpath='{.items[0].status.containerStatuses[0].restartCount}'
    expect: '1'
    name: first-restart
    note: >-
      It has crashed, and the kubelet restarted it at once. The first restart is free. Before the next one the kubelet
      will wait at least 10 s.
    holdsIf: [first-restart, doubles]
  - at: 35s
    run: kubectl get pods -o jsonpath='{.items[0].status.containerStatuses[0].state.waiting.message}'
    expect: /back-off 20s/
    within: 25s
    name: doubles
    note: >-
      After each crash the wait doubles: 10 s, 20 s, 40 s, and so on up to 5 minutes. Click the pod to see when the next
      try is due.
    holdsIf: doubles
  - at: 2m30s
    run: kubectl get pods -o jsonpath='{.items[0].status.containerStatuses[0].restartCount}'
    expect: '4'
    name: same-pod
  - at: 2m30s
    run: kubectl get pods -o jsonpath='{.items[0].status.containerStatuses[0].lastState.terminated.exitCode}'
    expect: '1'
    name: same-pod
  - at: 2m30s
    run: kubectl get events | grep -c SuccessfulCreate
    expect: '1'
    name: same-pod
    note: >-
      See the gaps grow in **Pod lifecycles**. It is still the same pod: nobody replaces a pod for crashing. To find the
      real error, click the pod and read its **Logs**.
    holdsIf: [same-pod, logs]
  - at: 2m30s
    run: kubectl logs deployment/web
    expect: /DATABASE_URL is not set/
    name: logs
  - at: 2m35s
    note: >-
      **Try it:** click the pod and delete it. The new pod starts with no back-off, but is it cured?
    hint: >-
      Then give it what it lacks: in the **Terminal**, run `kubectl set env deployment/web DATABASE_URL=db:5432`.
duration: 2m35s
files:
  web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 1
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
              command:
                - sh
                - -c
                - |
                  echo "starting"
                  sleep 3
                  if [ -z "$DATABASE_URL" ]; then echo "fatal: DATABASE_URL is not set"; exit 1; fi
                  echo "listening on :8080"
                  trap exit TERM
                  sleep 86400 & wait
