format: 1
title: Graceful shutdown
about: >-
  Deleting a pod starts a countdown: the preStop hook, then SIGTERM, and SIGKILL when the grace period is over.
claims:
  - text: Three pods take it in three ways.
    holdsIf: [prompt, careful, killed]
lesson: true
kubernetes: '1.34'
images:
  web: { stopsAfter: 4s }
  deaf: { stopsAfter: never }
steps:
  - at: 0s
    run: kubectl apply -f web.yaml
    note: >-
      Three pods serve one Service. **prompt** exits 4 s after SIGTERM. **careful** does too, but has a preStop hook
      that sleeps for 10 s first. **stubborn** ignores SIGTERM.
    holdsIf: [serving, terminating, prompt, careful, killed]
  - at: 10s
    run: kubectl get endpointslices -l kubernetes.io/service-name=web -o jsonpath='{.items[0].endpoints[*].conditions.ready}'
    expect: true true true
    name: serving
  - at: 10s
    run: kubectl delete pods --all --wait=false
    note: >-
      Now we delete all three. Each has the default grace period, 30 s. Watch the chart **Termination progress**.
    holdsIf: [serving, killed]
  - at: 12s
    run: kubectl get endpointslices -l kubernetes.io/service-name=web -o jsonpath='{.items[0].endpoints[*].conditions.ready}'
    expect: false false false
    name: terminating
    note: >-
      All three still run, but the Service counts them as terminating, and no longer as ready. On a real cluster that
      news takes a moment to reach every proxy, which is why **careful** sleeps before it stops.
    hint: >-
      **Structure** shows the Service.
    holdsIf: terminating
  - at: 13s
    run: kubectl get pods -o name | xargs
    expect: pod/careful pod/prompt pod/stubborn
    name: terminating
  - at: 18s
    run: kubectl get pods -o name | xargs
    expect: pod/careful pod/stubborn
    name: prompt
    note: >-
      **prompt** has gone. A pod that exits early does not wait out its grace period. **careful** is still in its hook,
      and has not had SIGTERM yet.
    holdsIf: [prompt, careful]
  - at: 23s
    run: kubectl get pods -o name | xargs
    expect: pod/careful pod/stubborn
    name: careful
  - at: 30s
    run: kubectl get pods -o name
    expect: pod/stubborn
    name: careful
    note: >-
      **careful** has gone too, after 10 s of hook and 4 s of stopping. **stubborn** runs on towards its deadline.
    holdsIf: [careful, killed]
  - at: 37s
    run: kubectl get pod stubborn -o jsonpath='{.metadata.deletionGracePeriodSeconds} {.status.phase}'
    expect: 30 Running
    name: killed
  - at: 38s
    run: kubectl get pod stubborn -o jsonpath='{.status.containerStatuses[0].state.terminated.exitCode}'
    expect: '137'
    within: 6s
    name: killed
  - at: 45s
    run: kubectl get pods -o name | wc -l
    expect: '0'
    name: killed
    note: >-
      When its 30 s were over, the kubelet sent SIGKILL, and **stubborn** ended with exit code 137.
    holdsIf: killed
  - at: 50s
    note: >-
      **Try it:** give **careful** a grace period of only 5 s. Does its hook get to finish?
    hint: >-
      In the **Terminal**, run `kubectl apply -f web.yaml`, and once the pods run, `kubectl delete pod careful
      --grace-period=5`.
duration: 50s
files:
  web.yaml: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: prompt
      labels:
        app: web
    spec:
      containers:
        - name: app
          image: web:1
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: careful
      labels:
        app: web
    spec:
      containers:
        - name: app
          image: web:1
          lifecycle:
            preStop:
              sleep: { seconds: 10 }
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: stubborn
      labels:
        app: web
    spec:
      containers:
        - name: app
          image: deaf:1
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
