format: 1
title: A Job's status freezes while one pod backs off and another is ready
about: During the back-off the controller counts no pod as active, so the API server refuses a status with more ready
  pods than active ones. https://github.com/kubernetes/kubernetes/issues/139428
kubernetes: '1.34'
nodes: 1
images:
  work:
    exitsAfter:
      - 12s
      - never
      - 1s
      - never
    exitCode: 1
steps:
  - at: 0s
    run: kubectl apply -f app.yaml
  - at: 19s
    run: kubectl get job work -o jsonpath='{.status.failed}'
  - at: 19s
    run: kubectl get job work -o jsonpath='{.status.active}'
  - at: 38s
    run: kubectl get job work -o jsonpath='{.status.failed}'
  - at: 56s
    run: kubectl get job work -o jsonpath='{.status.failed}'
duration: 60s
files:
  app.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: work
    spec:
      parallelism: 2
      completions: 2
      template:
        metadata:
          labels:
            app: work
        spec:
          restartPolicy: Never
          containers:
            - name: app
              image: work:1
