format: 1
title: CrashLoopBackOff
about: >-
  A container that keeps exiting is restarted more and more slowly. CrashLoopBackOff is not the error: it is the wait
  between tries.
lesson: true
kubernetes: '1.34'
images:
  web:1: { exitsAfter: 3s, exitCode: 1 }
steps:
  - at: 0s
    run: kubectl apply -f web.yaml
    note: >-
      This program exits with an error 3 s after it starts, every time.
  - at: 7s
    run: kubectl get pods -o jsonpath='{.items[0].status.containerStatuses[0].restartCount}'
    expect: '1'
    note: >-
      It has crashed, and the kubelet restarted it at once. The first restart is free. Before the next one the kubelet
      will wait 10 s.
  - at: 35s
    run: kubectl get pods -o jsonpath='{.items[0].status.containerStatuses[0].state.waiting.message}'
    expect: /back-off 20s/
    within: 25s
    note: >-
      After each crash the wait doubles: 10 s, 20 s, 40 s, and so on up to 5 minutes. Click the pod to see when the next
      try is due.
  - at: 2m30s
    run: kubectl get pods -o jsonpath='{.items[0].status.containerStatuses[0].restartCount}'
    expect: '4'
  - at: 2m30s
    run: kubectl get pods -o jsonpath='{.items[0].status.containerStatuses[0].lastState.terminated.exitCode}'
    expect: '1'
  - at: 2m30s
    run: kubectl get events | grep -c SuccessfulCreate
    expect: '1'
    note: >-
      See the gaps grow in **Pod lifecycles**. It is still the same pod: nobody replaces a pod for crashing. To find the
      real error, click the pod, and look for its last exit code under **Describe**.
  - at: 2m35s
    note: >-
      **Try it:** click the pod and delete it. The new pod starts with no back-off, but is it cured? Then close the
      inspector, and set the image to `web:2`, which does not crash.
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
