format: 1
title: Autoscaling
about: >-
  A HorizontalPodAutoscaler sets the number of pods from their CPU use. It is quick to add pods, and slow to take them
  away.
lesson: true
kubernetes: '1.34'
steps:
  - at: 0s
    run: kubectl apply -f web.yaml
  - at: 0s
    run: load deployment/web 200m
    note: >-
      Two pods share a load of 200m, a fifth of a CPU. Each requests 200m, and the autoscaler aims at 50% of that, so
      100m a pod is just right.
    holdsIf: just-right
  - at: 50s
    run: kubectl get hpa web -o jsonpath='{.status.desiredReplicas} pods at {.status.currentMetrics[0].resource.current.averageUtilization}%'
    expect: 2 pods at 50%
    name: just-right
  - at: 50s
    run: load deployment/web 600m
    note: >-
      Now the load triples, to 150% of what the pods request. The autoscaler looks every 15 s.
    holdsIf: [just-right, doubled, six-pods]
  - at: 1m5s
    run: kubectl get deployment web -o jsonpath='{.spec.replicas}'
    expect: '4'
    name: doubled
  - at: 1m30s
    run: kubectl get deployment web -o jsonpath='{.status.availableReplicas}'
    expect: '6'
    name: six-pods
    note: >-
      2 pods × 150% ÷ 50% = 6 pods, and each carries 100m again. It took two steps, by way of 4, because one step may at
      most double the pods.
    hint: Open **Changes** below, and filter by `autoscaler scaled` to see what it saw.
    holdsIf: [doubled, six-pods]
  - at: 2m
    run: load deployment/web 150m
    note: >-
      Now the rush is over, and two pods would do.
    holdsIf: back-to-two
  - at: 2m
    run: kubectl get deployment web -o jsonpath='{.spec.replicas}'
    expect: '6'
    throughout: 4m44s
    name: holds-on
  - at: 4m30s
    run: why hpa/web
    expect: /calls for 2 replicas/
    name: holds-on
    note: >-
      There are still six. Before it scales down, the autoscaler takes the highest of its answers in the last 5 minutes,
      so that a short lull does not cost you pods that you will need again.
    holdsIf: [holds-on, back-to-two]
  - at: 6m50s
    run: kubectl get deployment web -o jsonpath='{.spec.replicas}'
    expect: '2'
    name: back-to-two
    note: >-
      It went back to two at 6:45. That is five minutes after 1:45, the last time that the autoscaler saw the high load.
    holdsIf: [holds-on, back-to-two]
  - at: 7m
    note: >-
      **Try it:** a load of 3000m calls for 30 pods. How many do you get, and in how many steps?
    hint: In the **Terminal**, run `load deployment/web 3000m`.
duration: 7m
files:
  web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 2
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
                requests: { cpu: 200m }
    ---
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata:
      name: web
    spec:
      scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }
      minReplicas: 2
      maxReplicas: 15
      metrics:
        - type: Resource
          resource:
            name: cpu
            target: { type: Utilization, averageUtilization: 50 }
