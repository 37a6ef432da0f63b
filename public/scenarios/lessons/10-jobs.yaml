format: 1
title: Jobs
about: >-
  A Job runs pods until enough of them have succeeded, and retries those that fail. A CronJob makes Jobs on a schedule.
lesson: true
kubernetes: '1.34'
images:
  report: { exitsAfter: 8s, exitCode: [0, 0, 1, 1, 0] }
steps:
  - at: 0s
    run: kubectl apply -f job.yaml
    note: >-
      This Job needs four pods to succeed, and may run two at a time. Each works for 8 s.
    holdsIf: [two-at-once, two-done, eight-seconds]
  - at: 0s
    run: kubectl get job report -o jsonpath='{.status.active}'
    expect: <= 2
    throughout: 1m
    name: two-at-once
  - at: 8s
    run: kubectl get job report -o jsonpath='{.status.succeeded}'
    expect: == 0
    name: eight-seconds
  - at: 13s
    run: kubectl get job report -o jsonpath='{.status.succeeded}'
    expect: '2'
    name: eight-seconds
  - at: 16s
    run: kubectl get job report -o jsonpath='{.status.succeeded} of {.spec.completions}, {.status.active} active'
    expect: 2 of 4, 2 active
    name: two-done
    note: >-
      Two have succeeded, and the next two have started. Finished pods are kept, so that you can see how they ended.
      These next two are going to fail.
    holdsIf: [two-done, backs-off]
  - at: 30s
    run: kubectl get job report -o jsonpath='{.status.failed}'
    expect: '2'
    name: backs-off
  - at: 30s
    run: why job/report
    expect: /backs off/
    name: backs-off
    note: >-
      Both failed, and nothing runs. The Job waits before it tries again: 10 s, doubled for each further failure in a
      row, so 20 s now. After more failures than its `backoffLimit`, it would give up.
    hint: Open **Queues** below to see its timer.
    holdsIf: backs-off
  - at: 1m5s
    run: kubectl get job report -o jsonpath='{.status.conditions[?(@.type=="Complete")].status}'
    expect: 'True'
    name: complete
  - at: 1m5s
    run: kubectl get pods -o name | wc -l
    expect: '6'
    name: complete
  - at: 1m5s
    run: kubectl create cronjob minutely --image=report:1 --schedule='* * * * *'
    note: >-
      The Job is complete: four successes took six pods. Now we add a CronJob, which makes a new Job at the start of
      every minute.
    holdsIf: complete
  - at: 3m20s
    run: kubectl get jobs | grep -c minutely.*Complete
    expect: '2'
    name: two-jobs
    note: >-
      It has made two Jobs, at 2:00 and 3:00.
    hint: See them in **Structure**.
    holdsIf: two-jobs
  - at: 3m25s
    note: >-
      **Try it:** make each Job outlast its minute. Does the next one wait for it?
    hint: In the **Terminal**, run `image report exitsAfter=150s`.
duration: 3m25s
files:
  job.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: report
    spec:
      completions: 4
      parallelism: 2
      backoffLimit: 3
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: app
              image: report:1
