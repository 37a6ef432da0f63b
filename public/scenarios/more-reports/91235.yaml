format: 1
title: A Job forgets its successes when their pods are deleted
about: >-
  [Report 91235](https://github.com/kubernetes/kubernetes/issues/91235). The pod garbage collector removes the Completed
  pods of a running Job, as the delete here does by hand.
claims:
  - text: The Job counts only the pods that exist, so `succeeded` goes back to nothing.
    holdsIf: [two-done, forgotten]
  - text: Work that was already done runs again.
    holdsIf: [two-deleted, runs-again]
kubernetes: '1.20'
nodes: 1
images:
  work:1:
    exitsAfter:
      - 2s
      - 2s
      - 28s
      - 2s
steps:
  - at: 0s
    run: kubectl apply -f app.yaml
  - at: 20s
    run: kubectl get job work -o jsonpath='succeeded={.status.succeeded}'
    expect: succeeded=2
    name: two-done
    symptom: true
  - at: 20s
    run: kubectl delete pods --field-selector=status.phase=Succeeded | wc -l
    expect: '2'
    name: two-deleted
  - at: 28s
    run: kubectl get job work -o jsonpath='succeeded={.status.succeeded}'
    expect: succeeded=
    name: forgotten
    symptom: true
    note: The count has gone back to nothing.
    holdsIf: [two-done, forgotten]
  - at: 64s
    run: kubectl get pods -l job-name=work -o name | wc -l
    expect: '4'
    name: runs-again
    note: With the two deleted pods, that is six runs for four completions.
    holdsIf: [two-deleted, runs-again]
duration: 68s
files:
  app.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: work
    spec:
      completions: 4
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: app
              image: work:1
