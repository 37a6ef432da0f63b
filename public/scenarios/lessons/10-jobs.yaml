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
  - at: 0s
    run: kubectl get job report -o jsonpath='{.status.active}'
    expect: <= 2
    throughout: 1m
  - at: 16s
    run: kubectl get job report -o jsonpath='{.status.succeeded}'
    expect: '2'
    note: >-
      Two have succeeded, and the next two have started. Finished pods are kept, so that you can read their logs. These
      next two are going to fail.
  - at: 30s
    run: kubectl get job report -o jsonpath='{.status.failed}'
    expect: '2'
  - at: 30s
    run: why job/report
    expect: /backs off/
    note: >-
      Both failed, and nothing runs. The Job waits before it tries again: 10 s, doubled for each further failure in a
      row. Open **Queues** below to see its timer. After more failures than its `backoffLimit`, it would give up.
  - at: 1m5s
    run: kubectl get job report -o jsonpath='{.status.conditions[?(@.type=="Complete")].status}'
    expect: 'True'
  - at: 1m5s
    run: kubectl get pods -o name | wc -l
    expect: '6'
  - at: 1m5s
    run: kubectl create cronjob minutely --image=report:1 --schedule='* * * * *'
    note: >-
      The Job is complete: four successes took six pods. Now we add a CronJob, which makes a new Job at the start of
      every minute.
  - at: 3m20s
    run: kubectl get jobs | grep -c minutely.*Complete
    expect: '2'
    note: >-
      It has made two Jobs, at 2:00 and 3:00: see **Structure**. **Try it:** in the **Terminal**, run `image report
      exitsAfter=150s`, so that each Job outlasts its minute. Does the next one wait for it?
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
